package sweep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/dirlock"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

// The names of the folders in a sweep's folder.
const (
	seedPrefix = "seed-"
	testFolder = "test"
)

// claim locks the sweep's folder, which must be empty or hold a sweep that this one continues,
// and writes the configs.
func (g *grid) claim() (err error) {
	if err := g.checkOurs(); err != nil {
		return err
	}
	if g.unlock, err = dirlock.Lock(g.Dir); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			g.unlock()
		}
	}()
	if err := g.checkBegun(); err != nil {
		return err
	}
	if err := atomicfile.Update(filepath.Join(g.Dir, trainrun.SweepFile), g.Text); err != nil {
		return err
	}
	for _, run := range g.runs[:len(g.settings)] {
		if err := os.MkdirAll(filepath.Dir(run.Config), 0o777); err != nil {
			return userfile.PathError(filepath.Dir(run.Config), err)
		}
		if err := atomicfile.Update(run.Config, run.setting.config); err != nil {
			return err
		}
	}
	return nil
}

// checkOurs refuses a folder that holds other things than a sweep.
func (g *grid) checkOurs() error {
	entries, err := os.ReadDir(g.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return userfile.PathError(g.Dir, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) && !trainrun.HoldsSweep(g.Dir) {
		return fmt.Errorf("%s: is not empty, and holds no sweep; choose another folder", g.Dir)
	}
	return nil
}

// checkBegun holds each run in the folder to the config and to the files that it names, so that the tables are those of a sweep
// that was run in one go, and leave out no seed that was tried.
func (g *grid) checkBegun() error {
	found, _ := fs.Glob(os.DirFS(g.Dir), "*/"+seedPrefix+"*/"+trainrun.ConfigFile) // only a malformed pattern is an error
	for _, config := range found {
		dir := filepath.Dir(filepath.Join(g.Dir, config))
		i := slices.IndexFunc(g.runs, func(run Run) bool { return run.Dir == dir })
		if i < 0 {
			return fmt.Errorf("%s: is no run of %s, and a sweep only grows; list it again, move it away or choose another folder", dir, g.Name)
		}
		_, begun, err := job.ReadStored(dir)
		if err != nil {
			return err
		}
		now := g.runs[i].jobs()
		err = job.SameRun(begun, job.Configs(now))
		for game := 0; err == nil && game < len(now); game++ {
			if was, is := begun[game].Budget(), now[game].Budget(); was != is {
				err = fmt.Errorf("it began with a budget of %s, not %s", was, is)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: is a run of other settings: %w; choose another folder", dir, err)
		}
		for _, j := range now {
			if err := checkInputs(j); err != nil {
				return fmt.Errorf("%w; put that back, or choose another folder", err)
			}
		}
	}
	return nil
}

// checkInputs holds the job's checkpoint to all that resuming would, and to the model that
// training starts from: a run can go on without that, but the sweep's next would start from another.
func checkInputs(j *job.Job) error {
	saved, err := j.ReadCheckpoint()
	if err != nil {
		return nil // it has not begun, or fails when it is resumed
	}
	if from := saved.Inherited.Init; from != nil && j.Parent != nil && from.Hash != j.Parent.Hash {
		err = fmt.Errorf("it started from the model of hash %.16s in %s, which has changed since", from.Hash, from.Name)
	}
	identity, bad := j.Fingerprint()
	return userfile.PathError(j.Path(trainrun.CheckpointFile), cmp.Or(bad, job.CheckFingerprint(saved.Identity, identity), err))
}

func (g *grid) unfinished() []Run {
	return slices.DeleteFunc(slices.Clone(g.runs), func(run Run) bool { return !slices.ContainsFunc(run.jobs(), isUnfinished) })
}

// isUnfinished reports whether the job has yet to finish, or to save all of that. A kill may leave
// the manifest ahead of the checkpoint, which is written last.
func isUnfinished(j *job.Job) bool {
	m, err := trainrun.ReadManifest(j.Dir)
	if err != nil || !m.Finished {
		return true
	}
	c, err := j.ReadCheckpoint()
	kept, _ := os.ReadFile(j.Path(trainrun.ModelFile))
	return err != nil || len(c.Rows) != len(m.RowSeconds) || !bytes.Equal(kept, c.Best)
}
