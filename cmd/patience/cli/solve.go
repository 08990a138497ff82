package cli

import (
	"bytes"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/progress"
)

func newSolve() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve --game G",
		Short: "Decide which deals can be won with every card known",
		Long: `Decide which deals can be won with every card known, and print bounds on their share.

A deal is winnable if a line was found and replayed, unwinnable only by proof, and
otherwise unknown. For a single deal it prints the verdict and the winning moves.
For a run that can be resumed or merged, use eval --agent solver.`,
		Example: `  patience solve --game thirty-nine-steps-mini --episodes 1000
  patience solve --game thieves-of-egypt --deals pysol:32001 --record win.jsonl`,
		Args: cobra.NoArgs,
	}
	names := cmd.Flags().StringArray("game", nil, "`GAME` by name or rules file; may be repeated")
	cobra.CheckErr(cmd.MarkFlagRequired("game"))
	var (
		spec, episodes   = dealsFlag(cmd), episodesFlag(cmd, eval.DefaultSurveyEpisodes)
		split, seed      = splitFlag(cmd, deals.Test), seedFlag(cmd)
		options          = solverFlags(cmd, "deal")
		workers, shard   = workersFlag(cmd), shardFlag(cmd)
		format, maxSteps = formatFlag(cmd), maxStepsFlag(cmd)
		record           = cmd.Flags().String("record", "", "write every deal, with its winning line if any, to the game file `FILE`")
	)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		games, err := loadGames(*names)
		if err != nil {
			return err
		}
		display := progress.New(os.Stderr, "")
		survey := eval.Survey{
			Deals: *spec, Split: *split, Seed: *seed, Episodes: *episodes, Solver: options(),
			MaxSteps: *maxSteps, Workers: *workers, Shard: *shard, Progress: display.Count("deals"),
		}
		// The table waits until the record is saved and the progress bar is gone.
		var table bytes.Buffer
		err = recording(*record, func(w io.Writer) error { return survey.Solve(cmd.Context(), games, &table, string(*format), w) })
		if display.Clear(); err != nil {
			return err
		}
		_, err = table.WriteTo(cmd.OutOrStdout())
		return err
	}
	return cmd
}

// solverFlags adds the solver's limits for each such thing, and returns a function that reads them.
func solverFlags(cmd *cobra.Command, each string) func() solver.Options {
	nodes := intFlag(cmd, "nodes", solver.DefaultNodes, 1, math.MaxInt, "positions to examine for each "+each+", at most")
	megabytes := intFlag(cmd, "memory", solver.DefaultMemory>>20, 1, min(1<<20, math.MaxInt>>20), "megabytes for each worker's search, at most")
	return func() solver.Options { return solver.Options{Nodes: *nodes, Memory: *megabytes << 20} }
}
