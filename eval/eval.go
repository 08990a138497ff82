// Package eval plays agents on fixed lists of deals, and makes the table of how
// they did. Every agent of a suite plays the same deals, every game is replayed
// before it is counted, and the results do not depend on the number of workers.
package eval

import (
	"context"
	"fmt"
	"io"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/limit"
)

// DefaultEpisodes is the number of generated deals played unless another is given.
const DefaultEpisodes = 1000

// SolverName is the name of the solver's row.
const SolverName = "solver"

// solverVersion is to the solver what [agents.Factory.Version] is to an agent. Raise it
// whenever the same deal and options could give another verdict or line, as they can
// with another shipped value model.
const solverVersion = 8

// A Suite is agents that play the same deals of one game.
type Suite struct {
	Game *engine.Game
	// Deals, Split and Seed name the deals as [deals.Open] takes them. By default
	// they are the shuffles of the test split.
	Deals string
	Split deals.Split
	Seed  uint64
	// Source, in place of those three, gives the deals themselves, and may be of your own
	// making. A stored run holds every deal that it played, so it is read without the source.
	Source deals.Source
	// Episodes is the number of deals: by default all of a finite source,
	// or else [DefaultEpisodes].
	Episodes int

	Agents []agents.Factory
	// Solver, unless nil, adds the solver's bound as a last agent, [SolverName], and
	// gives every row its share of the deals known to be winnable.
	Solver *solver.Options
	// EpisodesFor and Labels hold, by an agent's name, its own number of episodes
	// and another name for it in tables.
	EpisodesFor map[string]int
	Labels      map[string]string
	// Parent, unless it is empty, names the agent that those after it were trained from. Their
	// rows then have a [Row.Gain].
	Parent string

	// opened spares a run from reading again what [LoadConfig] has read, which a pipe would not allow.
	opened   deals.Source
	openedAs dealsKey
}

// Options are the settings that a run's suites share. The zero value is usable.
type Options struct {
	// MaxSteps is an episode's step limit; by default the environment's.
	MaxSteps int
	// Workers is the number of games played at once; by default one a core.
	Workers int
	// Shard is the part of the deals to play; see [runs.Merge].
	Shard runs.Shard
	// Out names a new folder in which to keep the run. With Resume, a run of the
	// same settings that is already there is continued.
	Out    string
	Resume bool
	// Record receives every game as a game file: deal by deal, each agent in turn.
	Record io.Writer
	// Progress is called after each episode, one call at a time.
	Progress func(done, total int)
}

// Run plays the suites. If an agent panics or plays an illegal move, or ctx ends,
// the error comes with the result of the episodes before that one, and
// Options.Out keeps them. An error in the arguments comes with a nil result.
func Run(ctx context.Context, suites []Suite, opts Options) (*Result, error) {
	workers, err := limit.WorkerCount(opts.Workers)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		for _, f := range s.Agents {
			if f.New == nil {
				return nil, fmt.Errorf("agent %q has no New function", f.Name)
			}
		}
	}
	p, err := newSchedule(suites, opts)
	if err != nil {
		return nil, err
	}
	out, err := newSink(ctx, p, opts)
	if err != nil {
		return nil, err
	}
	return out.close(p.play(ctx, out.done, workers, func(o outcome) error { return out.add(o.Episode) }))
}

// Read returns the result of the finished run in dir. It replays every game.
func Read(ctx context.Context, dir string) (*Result, error) {
	run, err := runs.Open(dir)
	if err != nil {
		return nil, err
	}
	t := newTotals(&run.Manifest)
	if err := run.Each(ctx, "episodes replayed", t.add); err != nil {
		return nil, err
	}
	return t.result(), nil
}
