package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/heuristic"
	"github.com/patience/patience/internal/seen"
)

func newTune() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune --game G",
		Short: "Tune the heuristic agent's weights",
		Long: `Tune the heuristic agent's weights by the cross-entropy method, and print them.
Play them with --agent heuristic:weights=FILE.`,
		Args: cobra.NoArgs,
	}
	gameName := wordFlag(cmd, "game", "thieves-of-egypt", "a game's name, or a rules file")
	out := cmd.Flags().String("out", "", "write the weights to this file in place of standard output")
	spec, split, seed := dealsFlag(cmd), splitFlag(cmd, deals.Validation), seedFlag(cmd)
	workers, maxSteps := workersFlag(cmd), maxStepsFlag(cmd)
	generations := intFlag(cmd, "generations", 20, 1, 10_000, "generations of candidates")
	population := intFlag(cmd, "population", 24, 8, 10_000, "candidates in a generation")
	episodes := intFlag(cmd, "episodes", 60, 1, 1_000_000, "deals that each candidate plays")
	allowTests := allowTestDealsFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		game, source, err := openDeals(*gameName, *spec, *split, *seed)
		if err != nil {
			return err
		}
		if *out != "" {
			if err := output.Check(*out); err != nil {
				return err
			}
		}
		text, err := heuristic.Tune(cmd.Context(), heuristic.Tuning{
			Game: game, Deals: source, Generations: *generations, Population: *population, Episodes: *episodes,
			MaxSteps: *maxSteps, Workers: *workers, Seed: *seed, AllowTestDeals: *allowTests,
			Report: func(generation int, cards float64) {
				fmt.Fprintf(cmd.ErrOrStderr(), "generation %d of %d: %.1f cards\n", generation, *generations, cards)
			},
		}, fmt.Sprintf(
			"patience tune --game %s --deals %s --split %s --seed %d --generations %d --population %d --episodes %d --max-steps %d",
			userfile.Bare(*gameName), source.Name(), *split, *seed, *generations, *population, *episodes, *maxSteps))
		if errors.Is(err, seen.ErrTestDeals) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		if *out != "" {
			// If the file cannot be written, printing the weights keeps the work.
			if err = atomicfile.WriteFile(*out, text); err == nil {
				return nil
			}
		}
		if _, printErr := cmd.OutOrStdout().Write(text); printErr != nil {
			return printErr
		}
		return err
	}
	return cmd
}
