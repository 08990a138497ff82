package train

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/tfevents"
)

// replacedFiles are the files that are written whole each time.
var replacedFiles = []string{
	trainrun.ConfigFile, trainrun.ManifestFile, trainrun.ModelFile, trainrun.MetricsFile, trainrun.CheckpointFile, trainrun.CurveFile,
}

// picturePeriod is the least time between two pictures of a run in progress.
const picturePeriod = time.Minute

// A folder holds the files of a run on one game. The checkpoint is written last,
// and the others can be made again from it, but for their timings.
type folder struct {
	dir      string
	manifest trainrun.Manifest
	draw     func(w io.Writer, title string, cards int, t *trainrun.Metrics) error
	drawn    time.Time
	events   *os.File
	logged   int // rows in events
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// open returns the folder's checkpoint, or nil if the run has yet to save one.
func (f *folder) open(j *job, identity []string) (*checkpoint, error) {
	f.manifest, f.drawn = newManifest(j), time.Now()
	c, err := readCheckpoint(f.path(trainrun.CheckpointFile))
	if errors.Is(err, fs.ErrNotExist) {
		// The first checkpoint comes before any training, so a manifest that counts
		// steps belongs to a run whose checkpoint was removed.
		if old, _ := trainrun.ReadManifest(f.dir); old.Steps == 0 {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	// A later release may have more settings, but those of the checkpoint must hold.
	for _, setting := range c.Identity {
		if !slices.Contains(identity, setting) {
			return nil, fmt.Errorf("%s: it was saved with %s, which has changed since", f.path(trainrun.CheckpointFile), setting)
		}
	}
	if f.manifest, err = trainrun.ReadManifest(f.dir); err != nil {
		return nil, err
	}
	t, err := trainrun.ReadMetrics(f.path(trainrun.MetricsFile))
	if err != nil {
		return nil, err
	}
	_, seconds := t.Series(trainrun.Steps, trainrun.Seconds)
	if len(seconds) < len(c.Rows) {
		return nil, fmt.Errorf("%s: has the times of %d rows, and the checkpoint needs %d",
			f.path(trainrun.MetricsFile), len(seconds), len(c.Rows))
	}
	for i := range c.Rows {
		c.Rows[i].Seconds = seconds[i]
	}
	return c, nil
}

func (f *folder) save(j *job, c *checkpoint, seconds float64, picture bool) error {
	settings, err := encodeConfigs(j.config)
	if err != nil {
		return err
	}
	recordProgress(&f.manifest, j, &c.history, seconds)
	manifest, err := json.MarshalIndent(f.manifest, "", "  ")
	if err != nil {
		return err
	}
	for _, file := range []struct {
		name string
		data []byte
	}{{trainrun.ConfigFile, settings}, {trainrun.ManifestFile, append(manifest, '\n')}, {trainrun.ModelFile, c.best}} {
		if err := atomicfile.WriteFile(f.path(file.name), file.data); err != nil {
			return err
		}
	}
	table := c.table(0)
	if err := atomicfile.Write(f.path(trainrun.MetricsFile), table.Write); err != nil {
		return err
	}
	if err := f.logEvents(&c.history); err != nil {
		return err
	}
	if err := atomicfile.Write(f.path(trainrun.CheckpointFile), c.encode); err != nil {
		return err
	}
	if !picture && time.Since(f.drawn) < picturePeriod {
		return nil
	}
	f.drawn = time.Now()
	return atomicfile.Write(f.path(trainrun.CurveFile), func(w io.Writer) error {
		return f.draw(w, fmt.Sprintf("%s, %s deals, %s", j.game.Name(), j.deals.Name(), j.Algo), j.game.NumCards(), table)
	})
}

// logEvents appends the rows that the event file lacks. TensorBoard follows a file
// as it grows, so each resumption begins one, with every row, in place of the last.
func (f *folder) logEvents(h *history) (err error) {
	var records []byte
	if f.events == nil {
		if err := removeFiles(f.dir, func(name string) bool { return strings.HasPrefix(name, tfevents.Prefix) }); err != nil {
			return err
		}
		path := f.path(fmt.Sprintf("%s%d.patience", tfevents.Prefix, time.Now().Unix()))
		if f.events, err = os.Create(path); err != nil {
			return userfile.PathError(path, err)
		}
		records = tfevents.AppendHeader(nil, f.manifest.Started)
	} else if f.logged == len(h.Rows) {
		return nil
	}
	table := h.table(f.logged)
	for i, r := range h.Rows[f.logged:] {
		var scalars []tfevents.Scalar
		for column, name := range table.Names {
			if x := table.Rows[i][column]; name != trainrun.Steps && name != trainrun.Seconds && !math.IsNaN(x) {
				scalars = append(scalars, tfevents.Scalar{Tag: name, Value: float32(x)})
			}
		}
		at := f.manifest.Started.Add(time.Duration(r.Seconds * float64(time.Second)))
		records = tfevents.AppendScalars(records, at, r.Steps, scalars)
	}
	f.logged = len(h.Rows)
	if _, err := f.events.Write(records); err != nil {
		return userfile.PathError(f.events.Name(), err)
	}
	return nil
}

func (f *folder) close() error {
	if f.events == nil {
		return nil
	}
	return f.events.Close()
}

func removeFiles(dir string, match func(name string) bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return userfile.PathError(dir, err)
	}
	for _, e := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !match(e.Name()) }) {
		if err := os.Remove(filepath.Join(dir, e.Name())); err != nil {
			return err
		}
	}
	return nil
}
