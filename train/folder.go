package train

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
)

// picturePeriod is the least time between two pictures of a run in progress.
const picturePeriod = time.Minute

// A folder holds the files of a run on one game. The checkpoint is written last,
// and the others can be made again from it and the manifest, which has the times.
type folder struct {
	dir      string
	manifest trainrun.Manifest
	draw     func(w io.Writer, title string, t *trainrun.Metrics) error
	drawn    time.Time
	events   eventLog
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// open returns the folder's checkpoint, or nil if the run has yet to save one.
func (f *folder) open(j *job.Job, identity []string) (*checkpoint.Checkpoint, error) {
	f.manifest, f.drawn = newManifest(j), time.Now()
	c, err := j.ReadCheckpoint(f.dir)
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
	if err := job.CheckFingerprint(c.Identity, identity); err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(trainrun.CheckpointFile), err)
	}
	if f.manifest, err = trainrun.ReadManifest(f.dir); err != nil {
		return nil, err
	}
	seconds, err := f.manifest.Times(f.dir, len(c.Rows))
	if err != nil {
		return nil, err
	}
	f.events.logged = len(c.Rows)
	validations := 0
	for i := range c.Rows {
		c.Rows[i].Seconds = seconds[i]
		validations += min(c.Rows[i].Validation.Episodes, 1)
	}
	// The time of a validation that came just before a stop is in no row.
	f.manifest.ValidationSeconds = append(f.manifest.ValidationSeconds, make([]float64, validations)...)[:validations]
	return c, nil
}

// save brings the files up to date. Another program may hold one so that it cannot be replaced,
// as a spreadsheet does on Windows. That must not cost the checkpoint, so a failure of a file
// that resuming makes again is returned apart, as stale.
func (f *folder) save(j *job.Job, c *checkpoint.Checkpoint, seconds float64, picture bool) (stale, err error) {
	settings, err := job.Encode(j.Config)
	if err != nil {
		return nil, err
	}
	recordProgress(&f.manifest, j, &c.History, seconds)
	manifest, err := json.MarshalIndent(f.manifest, "", "  ")
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Update(f.path(trainrun.ConfigFile), settings); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteFile(f.path(trainrun.ManifestFile), append(manifest, '\n')); err != nil {
		return nil, err
	}
	table := c.Table(0)
	stale = cmp.Or(
		atomicfile.WriteFile(f.path(trainrun.ModelFile), c.Best),
		atomicfile.Write(f.path(trainrun.MetricsFile), table.Write),
	)
	if err := f.logEvents(&c.History); err != nil {
		return nil, err
	}
	if err := atomicfile.Write(f.path(trainrun.CheckpointFile), c.Encode); err != nil {
		return nil, err
	}
	if !picture && time.Since(f.drawn) < picturePeriod {
		return stale, nil
	}
	f.drawn = time.Now()
	return cmp.Or(stale, atomicfile.Write(f.path(trainrun.CurveFile), func(w io.Writer) error {
		return f.draw(w, fmt.Sprintf("%s, %s deals, %s", j.Game.Name(), j.Source.Name(), j.Algo), table)
	})), nil
}

func (f *folder) logEvents(h *checkpoint.History) error {
	return f.events.log(f.dir, f.manifest.Started, h)
}
