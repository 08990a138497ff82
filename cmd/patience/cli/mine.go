package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/progress"
)

func newMine() *cobra.Command {
	const defaultEpisodes = 1_000_000
	cmd := &cobra.Command{
		Use:   "mine",
		Short: "Find shuffles that the solver wins, and write them with their lines as a game file",
		Long: `Try shuffles in order, and write those that the solver wins within the step limit
to standard output as a game file, each with its line. The list favours deals that
this solver finds easy. With --deals, it tries the deals of another source.`,
		Example: "  patience mine --count 20 --split train > won.jsonl",
		Args:    cobra.NoArgs,
	}
	var (
		name        = wordFlag(cmd, "game", "thirty-nine-steps", "a built-in `GAME`, or the path of a rules file")
		count       = intFlag(cmd, "count", 100, 1, limit.Episodes, "number of deals to find")
		episodes    = intFlag(cmd, "episodes", defaultEpisodes, 1, limit.Episodes, "number of deals to try, at most")
		spec        = dealsFlag(cmd)
		split, seed = splitFlag(cmd, deals.Test), seedFlag(cmd)
		options     = solverFlags(cmd, "deal")
		maxSteps    = maxStepsFlag(cmd)
		workers     = workersFlag(cmd)
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		game, err := engine.Load(*name)
		if err != nil {
			return err
		}
		display := progress.New(os.Stderr, "")
		tried, err := eval.Survey{
			Deals: *spec, Split: *split, Seed: *seed, Episodes: *episodes, Solver: options(),
			MaxSteps: *maxSteps, Workers: *workers, Progress: display.Count("deals found"),
		}.Mine(cmd.Context(), game, cmd.OutOrStdout(), *count)
		what := "shuffles"
		if cmd.Flags().Changed("deals") {
			what = *spec + " deals"
		}
		if display.Clear(); err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "found %d in %d %s\n", *count, tried, what)
		}
		return err
	}
	return cmd
}
