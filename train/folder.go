package train

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/trainrun"
)

// picturePeriod is the least time between two pictures of a run in progress.
const picturePeriod = time.Minute

// A folder holds the files of a run on one game. The checkpoint is written last,
// and the others can be made again from it and the manifest, which has the times.
type folder struct {
	dir      string
	manifest trainrun.Manifest
	draw     func(w io.Writer, title string, cards int, t *trainrun.Metrics) error
	drawn    time.Time
	events   eventLog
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
	if err := j.checkFingerprint(c.Identity, identity); err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(trainrun.CheckpointFile), err)
	}
	if f.manifest, err = trainrun.ReadManifest(f.dir); err != nil {
		return nil, err
	}
	seconds, from := f.manifest.RowSeconds, f.path(trainrun.ManifestFile)
	if seconds == nil && len(c.Rows) > 0 { // the first release kept them in the metrics alone
		from = f.path(trainrun.MetricsFile)
		t, err := trainrun.ReadMetrics(from)
		if err != nil {
			return nil, err
		}
		_, seconds = t.Series(trainrun.Steps, trainrun.Seconds)
	}
	if len(seconds) < len(c.Rows) {
		return nil, fmt.Errorf("%s: has the times of %d rows, and the checkpoint needs %d", from, len(seconds), len(c.Rows))
	}
	c.fillReach(j.deals.Len())
	f.events.resume(len(c.Rows))
	for i := range c.Rows {
		c.Rows[i].Seconds = seconds[i]
	}
	return c, nil
}

// save brings the files up to date. Another program may hold one so that it cannot be replaced,
// as a spreadsheet does on Windows. That must not cost the checkpoint, so a failure of a file
// that resuming makes again is returned apart, as stale.
func (f *folder) save(j *job, c *checkpoint, seconds float64, picture bool) (stale, err error) {
	settings, err := encodeConfigs(j.config)
	if err != nil {
		return nil, err
	}
	recordProgress(&f.manifest, j, &c.history, seconds)
	manifest, err := json.MarshalIndent(f.manifest, "", "  ")
	if err != nil {
		return nil, err
	}
	if err := update(f.path(trainrun.ConfigFile), settings); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteFile(f.path(trainrun.ManifestFile), append(manifest, '\n')); err != nil {
		return nil, err
	}
	table := c.table(0)
	stale = cmp.Or(
		atomicfile.WriteFile(f.path(trainrun.ModelFile), c.best),
		atomicfile.Write(f.path(trainrun.MetricsFile), table.Write),
	)
	if err := f.logEvents(&c.history); err != nil {
		return nil, err
	}
	if err := atomicfile.Write(f.path(trainrun.CheckpointFile), c.encode); err != nil {
		return nil, err
	}
	if !picture && time.Since(f.drawn) < picturePeriod {
		return stale, nil
	}
	f.drawn = time.Now()
	return cmp.Or(stale, atomicfile.Write(f.path(trainrun.CurveFile), func(w io.Writer) error {
		return f.draw(w, fmt.Sprintf("%s, %s deals, %s", j.game.Name(), j.deals.Name(), j.Algo), j.game.NumCards(), table)
	})), nil
}

func (f *folder) logEvents(h *history) error { return f.events.log(f.dir, f.manifest.Started, h) }

// update replaces a file, unless it has that text already.
func update(path string, text []byte) error {
	if old, _ := os.ReadFile(path); bytes.Equal(old, text) {
		return nil
	}
	return atomicfile.WriteFile(path, text)
}
