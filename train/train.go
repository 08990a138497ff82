// Package train trains agents, and keeps each run in a folder from which it can be resumed.
// Its algorithms learn from search, by TD(λ) and by PPO, and [Register] adds others.
// [Sweep] trains and compares a grid of settings.
package train

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
	"github.com/patience/patience/train/learn"
)

// Options say what to train, and where to keep it.
type Options struct {
	// Config is the path of a TOML config or the name of a shipped one. Without it
	// a new run takes the defaults, and a resumed run the config in its folder.
	Config string
	// Overrides replace the config's settings for every game. A key in a table is
	// written as in "td.lambda". The key "game" picks one of the config's games.
	Overrides map[string]any
	// Dir is the run's folder. Without it, a new one is made under "runs".
	Dir string
	// Resume continues the run in Dir, or begins it if Dir holds none.
	Resume bool
	// Progress, if set, is shown a bar if it is a terminal, and otherwise lines.
	Progress io.Writer

	observe func(spent float64) // of the budgets of all games
}

// An OverrideError is a fault in one of [Options.Overrides], which its field Key names.
type OverrideError = userfile.OverrideError

// A Result is a finished run.
type Result struct {
	// Dir is the run's folder, and Models the paths of its best models, one a game.
	Dir    string
	Models []string

	jobs []*job.Job
}

// Check opens all that the options name, and reports the fault for which [Run] would refuse
// them. It writes nothing.
func Check(o Options) error {
	_, err := job.Prepare(o.request())
	return err
}

func (o Options) request() job.Request {
	return job.Request{Config: o.Config, Overrides: o.Overrides, Dir: o.Dir, Resume: o.Resume}
}

// Run trains on each game of the config in turn. If ctx ends first, it returns an error within a
// second, having saved a checkpoint unless the learner was in a longer round.
func Run(ctx context.Context, o Options) (*Result, error) {
	if o.Progress == nil {
		o.Progress = io.Discard
	}
	// The config is checked before a folder is made for it, and the folder once it is ours.
	jobs, err := job.Prepare(o.request())
	if err != nil {
		return nil, err
	}
	if o.Dir == "" {
		if o.Dir, err = newDir(o.Config, jobs[0]); err != nil {
			return nil, err
		}
	}
	unlock, err := claim(o.Dir, o.Resume)
	if err != nil {
		return nil, err
	}
	defer unlock()

	if len(jobs) > 1 {
		text, err := job.Encode(job.Configs(jobs)...)
		if err != nil {
			return nil, err
		}
		if err := atomicfile.WriteFile(filepath.Join(o.Dir, trainrun.ConfigFile), text); err != nil {
			return nil, err
		}
	}
	result := &Result{Dir: o.Dir, jobs: job.InFolder(o.Dir, jobs)}
	for i, j := range result.jobs {
		m := newMeter(o.Progress, j.Game.Name())
		if o.observe != nil {
			m.observe = func(spent float64) { o.observe((float64(i) + spent) / float64(len(jobs))) }
		}
		err := runJob(ctx, j, m, o)
		if errors.Is(err, errInterrupted) {
			return nil, fmt.Errorf("%w; to go on: patience train --out %s --resume", err, o.Dir)
		} else if err != nil {
			return nil, err
		}
		result.Models = append(result.Models, j.Path(trainrun.ModelFile))
	}
	return result, nil
}

func runJob(ctx context.Context, j *job.Job, m *meter, o Options) error {
	if j.Dir != o.Dir {
		unlock, err := claim(j.Dir, o.Resume)
		if err != nil {
			return err
		}
		defer unlock()
	}
	t, err := newTrainer(j, m)
	if err != nil {
		return err
	}
	return t.run(ctx)
}

// Register makes a training algorithm known by name to [Run], and so to every config and
// command of this program. A name is in lower case, and may be registered once.
//
// C is a struct of the algorithm's settings, whose fields have toml tags. They are the keys of
// the config's table of that name, and defaults gives the values of those that it leaves out.
// NewLearner is given settings that have passed their check.
//
// To validate and test the learner's models, a run needs the agent that plays them: register
// it under the same name with [github.com/patience/patience/agents.RegisterModel].
func Register[C learn.Config](name string, defaults func() C, newLearner func(learn.Setup, C) (learn.Learner, error)) error {
	return job.Register(name, defaults, newLearner)
}

// Algorithms returns the names of the built-in algorithms, and then those that were registered.
func Algorithms() []string { return job.Algorithms.Names() }
