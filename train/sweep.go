package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/internal/trainrun"
)

// SweepOptions say what to sweep, and where to keep it.
type SweepOptions struct {
	// Config is a training config with a list of seeds or a [sweep] table, by its path or the
	// name of a shipped one. Without it, the sweep goes on by the config in its folder.
	Config string
	// Dir is the sweep's folder. A sweep that it already holds is continued, and may gain seeds and values.
	Dir string
	// Workers is the number of cores to use; by default all. It changes no result.
	Workers int
	// Progress, if set, is shown a bar if it is a terminal, and otherwise lines.
	Progress io.Writer
}

// A SweepRun is one setting with one seed. [Run] trains it, given its Config, Dir and Seed.
type SweepRun struct {
	Config, Dir string
	Seed        uint64
	// Workers is the number of cores that it can keep busy.
	Workers int

	setting *setting
}

// label names the run's model in an evaluation.
func (r *SweepRun) label() string { return r.setting.name + "/" + filepath.Base(r.Dir) }

// A sweep is a grid with the folder that it has claimed.
type sweep struct {
	*grid
	SweepOptions
	runs    []SweepRun
	display *progress.Display
	unlock  func()
}

// PlanSweep makes the sweep's folder and returns the runs that are not finished, for a scheduler
// to train elsewhere. [Sweep] then does the rest.
func PlanSweep(o SweepOptions) ([]SweepRun, error) {
	s, err := openSweep(o)
	if err != nil {
		return nil, err
	}
	defer s.unlock()
	return s.unfinished(), nil
}

// Sweep trains each setting of a grid with each seed, ranks the settings on validation deals,
// compares them on the same test deals, and writes the tables and a report in its folder.
//
// A run that fails, as by a learning rate that is too high, does not stop the others. Its
// setting is left out, and the error comes with the result of the rest.
func Sweep(ctx context.Context, o SweepOptions) (*SweepResult, error) {
	s, err := openSweep(o)
	if err != nil {
		return nil, err
	}
	defer s.unlock()
	defer s.display.Clear()
	ctx = progress.With(ctx, s.display)

	failed := s.train(ctx)
	result, err := s.conclude(ctx, failed)
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%w; to go on: patience sweep --out %s --resume", errInterrupted, o.Dir)
	case err == nil && failed != nil:
		return result, fmt.Errorf("%d of %d runs failed, and the tables lack their settings; the first: %w", len(failed), len(s.runs), failed[0].err)
	}
	return result, err
}

func openSweep(o SweepOptions) (*sweep, error) {
	if o.Dir == "" {
		return nil, errors.New("a sweep needs a folder")
	}
	var err error
	if o.Workers, err = limit.WorkerCount(o.Workers); err != nil {
		return nil, err
	}
	g, err := readGrid(cmp.Or(o.Config, filepath.Join(o.Dir, trainrun.SweepFile)), o.Dir)
	if err != nil {
		return nil, err
	}
	s := &sweep{grid: g, SweepOptions: o, display: progress.New(cmp.Or(o.Progress, io.Discard), "")}
	// With the seeds outermost, a sweep that is half done has some of every setting.
	for _, seed := range g.seeds {
		for _, set := range g.settings {
			dir := filepath.Join(o.Dir, set.folder())
			run := SweepRun{Config: filepath.Join(dir, trainrun.SettingFile), Dir: filepath.Join(dir, fmt.Sprint(seedPrefix, seed)), Seed: seed, setting: set}
			for _, j := range set.jobs {
				run.Workers = max(run.Workers, j.Workers)
			}
			s.runs = append(s.runs, run)
		}
	}
	return s, s.claim()
}

// A failure is a run that could not be trained.
type failure struct {
	SweepRun
	err error
}

// train trains the unfinished runs, as many at once as there are cores for.
func (s *sweep) train(ctx context.Context) (failed []failure) {
	runs := s.unfinished()
	m := newSweepMeter(s.display, runs, len(s.runs))
	errs, cores := make([]error, len(runs)), semaphore.NewWeighted(int64(s.Workers))
	var group sync.WaitGroup
	for i, run := range runs {
		need := int64(min(run.Workers, s.Workers))
		if cores.Acquire(ctx, need) != nil {
			break
		}
		group.Go(func() {
			defer cores.Release(need)
			_, errs[i] = Run(ctx, Options{
				Config: run.Config, Overrides: userfile.Table{"seed": run.Seed}, Dir: run.Dir, Resume: true,
				observe: func(spent float64) { m.show(i, spent) },
			})
			if ctx.Err() == nil {
				m.end(i, errs[i])
			}
		})
	}
	group.Wait()
	for i, err := range errs {
		if err != nil {
			failed = append(failed, failure{runs[i], err})
		}
	}
	return failed
}

// conclude evaluates the settings none of whose runs failed, and writes the results.
func (s *sweep) conclude(ctx context.Context, failed []failure) (*SweepResult, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// Each run read its files anew, and they may have changed meanwhile.
	if err := s.checkBegun(); err != nil {
		return nil, err
	}
	r := &SweepResult{}
	runs := slices.SortedStableFunc(slices.Values(s.runs), func(a, b SweepRun) int {
		return slices.Index(s.settings, a.setting) - slices.Index(s.settings, b.setting)
	})
	for _, f := range failed {
		runs = slices.DeleteFunc(runs, func(run SweepRun) bool { return run.setting == f.setting })
		r.Notes = append(r.Notes, fmt.Sprintf("Warning: %s is left out, since its seed %d failed to train.", f.setting.name, f.Seed))
	}
	if len(runs) == 0 {
		return nil, failed[0].err
	}
	r.Notes = append(r.Notes, notesOnBuilds(runs)...)
	trial, err := s.newTrial(runs)
	if err != nil {
		return nil, err
	}
	if err := trial.rank(ctx, r); err != nil {
		return nil, err
	}
	tested, err := trial.test(ctx, r)
	if err != nil {
		return nil, err
	}
	return r, s.write(ctx, r, runs, tested)
}

// notesOnBuilds says, as a resumed run does, if not all of the training was by one build and kernel path.
func notesOnBuilds(runs []SweepRun) []string {
	var builds []string
	changed := false
	for _, run := range runs {
		for _, j := range run.setting.jobs {
			if m, err := trainrun.ReadManifest(gameDir(run.Dir, run.setting.jobs, j)); err == nil {
				builds, changed = append(builds, m.Build+" on the "+m.Kernel+" kernels"), changed || len(m.Changes) > 0
			}
		}
	}
	slices.Sort(builds)
	if builds = slices.Compact(builds); len(builds) < 2 && !changed {
		return nil
	}
	return []string{fmt.Sprintf("Warning: the build or the kernel path changed during the sweep, so it may differ from one that was "+
		"run in one go. Its runs were finished by %s.", strings.Join(builds, ", or by "))}
}
