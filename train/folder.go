package train

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

// picturePeriod is the least time between two pictures of a run in progress.
const picturePeriod = time.Minute

// restore takes up the checkpoint in the folder, or saves the first if there is none.
func (t *trainer) restore() error {
	identity, err := t.Fingerprint()
	if err != nil {
		return err
	}
	t.manifest, t.drawn = newManifest(t.Job), time.Now()
	c, err := t.ReadCheckpoint()
	// The first checkpoint comes before any training, so a manifest that counts
	// steps belongs to a run whose checkpoint was removed.
	old, badManifest := trainrun.ReadManifest(t.Dir)
	if errors.Is(err, fs.ErrNotExist) && old.Steps == 0 {
		t.Identity, t.Inherited = identity, t.Inheritance()
		if err := t.KeepParent(); err != nil {
			return err
		}
		return t.save(false)
	} else if err != nil {
		return err
	}
	path := t.Path(trainrun.CheckpointFile)
	if err := cmp.Or(userfile.PathError(path, job.CheckFingerprint(c.Identity, identity)), badManifest); err != nil {
		return err
	}
	t.Checkpoint, t.manifest, t.events.logged = *c, old, len(c.Rows)
	t.Identity = identity
	t.Dealt.Restore(c.Reach)
	if err := cmp.Or(t.restoreTimes(), userfile.PathError(path, t.learner.UnmarshalBinary(c.Learner))); err != nil {
		return err
	}
	t.recordChanges()
	// A kill can leave the other files ahead of the checkpoint.
	return t.save(t.finished())
}

// save brings the folder up to date, with the picture if asked.
func (t *trainer) save(picture bool) error {
	defer atomicfile.Saving()()
	t.Reach = t.Dealt.Reach()
	latest, err := t.snapshot()
	if err != nil {
		return t.failure(err)
	}
	if t.BestRow(t.Validation.By).Validation.Episodes == 0 {
		t.Best = latest
	}
	if t.Learner, err = t.learner.MarshalBinary(); err != nil {
		return t.failure(err)
	}
	switch stale, err := t.writeFiles(picture); {
	case err != nil:
		return fmt.Errorf("%w; the last checkpoint is whole", err)
	case stale != nil && t.finished():
		return fmt.Errorf("%w; training is finished and saved, and --resume writes that file", stale)
	case stale != nil:
		t.meter.Note(fmt.Sprintf("%v; the checkpoint is saved, and training goes on", stale))
	}
	return nil
}

// writeFiles writes the checkpoint last. The other files can be made again from it and the
// manifest, which has the times.
//
// Another program may hold one so that it cannot be replaced, as a spreadsheet does on Windows.
// That must not cost the checkpoint, so a failure of a file that resuming makes again is
// returned apart, as stale.
func (t *trainer) writeFiles(picture bool) (stale, err error) {
	t.recordProgress()
	settings, badSettings := job.Encode(t.Config)
	manifest, badManifest := json.MarshalIndent(t.manifest, "", "  ")
	if err := cmp.Or(badSettings, badManifest); err != nil {
		return nil, err
	}
	if err := atomicfile.Update(t.Path(trainrun.ConfigFile), settings); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteFile(t.Path(trainrun.ManifestFile), append(manifest, '\n')); err != nil {
		return nil, err
	}
	table := t.Table(0)
	stale = cmp.Or(
		atomicfile.WriteFile(t.Path(trainrun.ModelFile), t.Best),
		atomicfile.Write(t.Path(trainrun.MetricsFile), table.Write),
	)
	if err := t.logEvents(); err != nil {
		return nil, err
	}
	if err := atomicfile.Write(t.Path(trainrun.CheckpointFile), t.Encode); err != nil {
		return nil, err
	}
	if !picture && time.Since(t.drawn) < picturePeriod {
		return stale, nil
	}
	t.drawn = time.Now()
	return cmp.Or(stale, atomicfile.Write(t.Path(trainrun.CurveFile), func(w io.Writer) error {
		return t.draw(w, fmt.Sprintf("%s, %s deals, %s", t.Game.Name(), t.Source.Name(), t.Algo), table)
	})), nil
}

func (t *trainer) logEvents() error { return t.events.log(t.Dir, t.manifest.Started, &t.History) }
