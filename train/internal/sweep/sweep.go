// Package sweep trains a grid of settings with several seeds each, and compares them.
package sweep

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

	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

// Options say what to sweep, and where to keep it.
type Options struct {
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

// A Run is one setting with one seed. train.Run trains it, given its Config, Dir and Seed.
type Run struct {
	Config, Dir string
	Seed        uint64
	// Workers is the number of cores that it can keep busy.
	Workers int

	setting *setting
	err     error // why its training failed
}

// Label names the run's model in an evaluation.
func (r *Run) Label() string { return r.setting.name + "/" + filepath.Base(r.Dir) }

// jobs returns the setting's jobs with the run's folder and seed. Their Source is still the setting's.
func (r *Run) jobs() []*job.Job {
	jobs := job.InFolder(r.Dir, r.setting.jobs)
	for _, j := range jobs {
		j.Seed = r.Seed
	}
	return jobs
}

// Plan is train.PlanSweep.
func Plan(o Options) ([]Run, error) {
	g, err := openSweep(o)
	if err != nil {
		return nil, err
	}
	defer g.unlock()
	return g.unfinished(), nil
}

// A Trainer trains a run, or goes on with it, and tells observe the share of its budget that is spent.
type Trainer func(ctx context.Context, run Run, observe func(spent float64)) error

// Do is train.Sweep.
func Do(ctx context.Context, o Options, trainer Trainer) (*Result, error) {
	g, err := openSweep(o)
	if err != nil {
		return nil, err
	}
	defer g.unlock()
	defer g.display.Clear()
	ctx = progress.With(ctx, g.display)

	failed := g.train(ctx, trainer)
	result, err := g.conclude(ctx, failed)
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("interrupted; to go on: patience sweep --out %s --resume", o.Dir)
	case err == nil && len(failed) > 0:
		return result, fmt.Errorf("%d of %d runs failed, and the tables lack their settings; the first: %w", len(failed), len(g.runs), failed[0].err)
	}
	return result, err
}

func openSweep(o Options) (*grid, error) {
	if o.Dir == "" {
		return nil, errors.New("a sweep needs a folder")
	}
	var err error
	if o.Workers, err = limit.WorkerCount(o.Workers); err != nil {
		return nil, err
	}
	g, err := readGrid(o)
	if err != nil {
		return nil, err
	}
	g.display = progress.New(cmp.Or(o.Progress, io.Discard), "")
	// With the seeds outermost, a sweep that is half done has some of every setting.
	for _, seed := range g.seeds {
		for _, set := range g.settings {
			dir := filepath.Join(o.Dir, set.folder())
			run := Run{Config: filepath.Join(dir, trainrun.SettingFile), Dir: filepath.Join(dir, fmt.Sprint(seedPrefix, seed)), Seed: seed, setting: set}
			for _, j := range set.jobs {
				run.Workers = max(run.Workers, j.Workers)
			}
			g.runs = append(g.runs, run)
		}
	}
	return g, g.claim()
}

// train trains the unfinished runs, as many at once as there are cores for, and returns those that failed.
func (g *grid) train(ctx context.Context, trainer Trainer) (failed []Run) {
	runs := g.unfinished()
	m := newMeter(g.display, runs, len(g.runs))
	cores := semaphore.NewWeighted(int64(g.Workers))
	var group sync.WaitGroup
	for i, run := range runs {
		need := int64(min(run.Workers, g.Workers))
		if cores.Acquire(ctx, need) != nil {
			break
		}
		group.Go(func() {
			defer cores.Release(need)
			runs[i].err = trainer(ctx, run, func(spent float64) { m.show(i, spent) })
			if ctx.Err() == nil {
				m.end(i)
			}
		})
	}
	group.Wait()
	return slices.DeleteFunc(runs, func(run Run) bool { return run.err == nil })
}

// conclude evaluates the settings none of whose runs failed, and writes the results.
func (g *grid) conclude(ctx context.Context, failed []Run) (*Result, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// Each run read its files anew, and they may have changed meanwhile.
	if err := g.checkBegun(); err != nil {
		return nil, err
	}
	r := &Result{}
	runs := slices.SortedStableFunc(slices.Values(g.runs), func(a, b Run) int {
		return slices.Index(g.settings, a.setting) - slices.Index(g.settings, b.setting)
	})
	for _, f := range failed {
		runs = slices.DeleteFunc(runs, func(run Run) bool { return run.setting == f.setting })
		r.Notes = append(r.Notes, fmt.Sprintf("Warning: %s is left out, since its seed %d failed to train.", f.setting.name, f.Seed))
	}
	if len(runs) == 0 {
		return nil, failed[0].err
	}
	r.Notes = append(r.Notes, notesOnBuilds(runs)...)
	trial, err := g.newTrial(runs)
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
	return r, g.write(ctx, r, runs, tested)
}

// notesOnBuilds says, as a resumed run does, if not all of the training was by one build and kernel path.
func notesOnBuilds(runs []Run) []string {
	var builds []string
	changed := false
	for _, run := range runs {
		for _, j := range run.jobs() {
			if m, err := trainrun.ReadManifest(j.Dir); err == nil {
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
