package sweep

import (
	"bytes"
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
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
)

// The names of the folders in a sweep's folder.
const (
	seedPrefix = "seed-"
	testFolder = "test"
)

// claim locks the sweep's folder, which must be empty or hold a sweep that this one continues,
// and writes the configs.
func (s *claimed) claim() (err error) {
	if err := s.checkOurs(); err != nil {
		return err
	}
	if s.unlock, err = dirlock.Lock(s.Dir); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			s.unlock()
		}
	}()
	if err := s.checkBegun(); err != nil {
		return err
	}
	if err := atomicfile.Update(filepath.Join(s.Dir, trainrun.SweepFile), s.Text); err != nil {
		return err
	}
	for _, run := range s.runs[:len(s.settings)] {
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
func (s *claimed) checkOurs() error {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return userfile.PathError(s.Dir, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) && !trainrun.HoldsSweep(s.Dir) {
		return fmt.Errorf("%s: is not empty, and holds no sweep; choose another folder", s.Dir)
	}
	return nil
}

// checkBegun holds each run in the folder to the config and to the files that it names, so that the tables are those of a sweep
// that was run in one go, and leave out no seed that was tried.
func (s *claimed) checkBegun() error {
	found, _ := fs.Glob(os.DirFS(s.Dir), "*/"+seedPrefix+"*/"+trainrun.ConfigFile) // only a malformed pattern is an error
	for _, config := range found {
		dir := filepath.Dir(filepath.Join(s.Dir, config))
		i := slices.IndexFunc(s.runs, func(run Run) bool { return run.Dir == dir })
		if i < 0 {
			return fmt.Errorf("%s: is no run of %s, and a sweep only grows; list it again, move it away or choose another folder", dir, s.Name)
		}
		_, begun, err := job.ReadStored(dir)
		if err != nil {
			return err
		}
		now := s.runs[i].configs()
		err = job.SameRun(begun, now)
		for game := 0; err == nil && game < len(now); game++ {
			if was, is := begun[game].Budget(), now[game].Budget(); was != is {
				err = fmt.Errorf("it began with a budget of %s, not %s", was, is)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: is a run of other settings: %w; choose another folder", dir, err)
		}
		if err := s.runs[i].checkInputs(); err != nil {
			return fmt.Errorf("%w; put that back, or choose another folder", err)
		}
	}
	return nil
}

// checkInputs holds the run's checkpoints to all that resuming would, and to the model that
// training starts from: a run can go on without that, but the sweep's next would start from another.
func (r *Run) checkInputs() error {
	for game, c := range r.configs() {
		j := r.setting.jobs[game]
		dir := job.Dir(r.Dir, r.setting.jobs, j)
		saved, err := j.ReadCheckpoint(dir)
		if err != nil {
			continue // it has not begun, or fails when it is resumed
		}
		identity, err := c.FixedSettings()
		if err != nil {
			return err
		}
		err = job.CheckFingerprint(saved.Identity, append(identity, r.setting.inputs[game]...))
		if from := saved.Inherited.Init; err == nil && from != nil && j.Parent != nil && from.Hash != j.Parent.Hash {
			err = fmt.Errorf("it started from the model of hash %.16s in %s, which has changed since", from.Hash, from.Name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(dir, trainrun.CheckpointFile), err)
		}
	}
	return nil
}

// configs returns the run's config for each game.
func (r *Run) configs() (list []job.Config) {
	for _, j := range r.setting.jobs {
		c := j.Config
		c.Seed = r.Seed
		list = append(list, c)
	}
	return list
}

func (s *claimed) unfinished() []Run {
	return slices.DeleteFunc(slices.Clone(s.runs), func(run Run) bool {
		return !slices.ContainsFunc(run.setting.jobs, func(j *job.Job) bool { return !isWhole(job.Dir(run.Dir, run.setting.jobs, j)) })
	})
}

// isWhole reports whether the run in dir has finished and saved all of that. A kill may leave
// the manifest ahead of the checkpoint, which is written last.
func isWhole(dir string) bool {
	m, err := trainrun.ReadManifest(dir)
	if err != nil || !m.Finished {
		return false
	}
	c, err := checkpoint.Read(filepath.Join(dir, trainrun.CheckpointFile))
	kept, _ := os.ReadFile(filepath.Join(dir, trainrun.ModelFile))
	return err == nil && len(c.Rows) == len(m.RowSeconds) && bytes.Equal(kept, c.Best)
}
