package train

import (
	"context"

	"github.com/patience/patience/train/internal/sweep"
)

type (
	// SweepOptions say what to sweep, and where to keep it: Config, Dir, Workers and Progress.
	SweepOptions = sweep.Options
	// A SweepRun is one setting with one seed. [Run] trains it, given its Config, Dir and Seed.
	SweepRun = sweep.Run
	// A SweepResult is a finished sweep, with its Ranking and its Comparison.
	SweepResult = sweep.Result
	// A Standing is a place in that ranking: how a setting did on validation deals.
	Standing = sweep.Standing
)

// PlanSweep makes the sweep's folder and returns the runs that are not finished, for a scheduler
// to train elsewhere. [Sweep] then does the rest.
func PlanSweep(o SweepOptions) ([]SweepRun, error) { return sweep.Plan(o) }

// Sweep trains each setting of a grid with each seed, ranks the settings on validation deals,
// compares them on the same test deals, and writes the tables and a report in its folder.
//
// A run that fails, as by a learning rate that is too high, does not stop the others. Its
// setting is left out, and the error comes with the result of the rest.
func Sweep(ctx context.Context, o SweepOptions) (*SweepResult, error) {
	return sweep.Do(ctx, o, func(ctx context.Context, run SweepRun, observe func(spent float64)) error {
		_, err := Run(ctx, Options{Config: run.Config, Overrides: map[string]any{"seed": run.Seed}, Dir: run.Dir, Resume: true, observe: observe})
		return err
	})
}
