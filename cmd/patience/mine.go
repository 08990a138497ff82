package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine/deals"
)

func newMine() *cobra.Command {
	const defaultEpisodes = 1_000_000
	cmd := &cobra.Command{
		Use:   "mine",
		Short: "Find shuffles that the solver wins, and write them with their lines as a game file",
		Long: `Try shuffles in order, and write those that the solver wins within the step limit
to standard output as a game file, each with its line. The list favours deals that
this solver finds easy.`,
		Example: "  patience mine --count 20 --split train > won.jsonl",
		Args:    cobra.NoArgs,
	}
	var (
		game        = cmd.Flags().String("game", "thirty-nine-steps", "a built-in `GAME`, or the path of a rules file")
		count       = intFlag(cmd, "count", 100, 1, maxEpisodes, "number of deals to find")
		episodes    = intFlag(cmd, "episodes", defaultEpisodes, 1, maxEpisodes, "number of shuffles to try, at most")
		split, seed = splitFlag(cmd, deals.Test), seedFlag(cmd)
		options     = solverFlags(cmd)
		maxSteps    = maxStepsFlag(cmd)
		workers     = workersFlag(cmd)
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := openSurvey(*game, "shuffled", *split, *seed)
		if err != nil {
			return err
		}
		s.End, s.Options, s.Workers = *episodes, options(), *workers
		counter, shuffles := newCounter("deals found"), 0
		err = s.Mine(cmd.Context(), cmd.OutOrStdout(), *count, *maxSteps, func(tried, found int) {
			counter.set(found, *count)
			shuffles = tried
		})
		if counter.clear(); err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "found %d in %d shuffles\n", *count, shuffles)
		}
		return interrupted(err)
	}
	return cmd
}
