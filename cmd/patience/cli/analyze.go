package cli

import (
	"cmp"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/patience/patience/eval/analyze"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/progress"
)

func newAnalyze() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze (FILE | DIR)",
		Short: "Find the move that threw each lost game, and a line that wins from just before it",
		Long: `Find the move that threw each lost game, and a line that wins from just before it.

FILE is a game file, and DIR a run that eval --out kept. Only what is proved is claimed.
The solver sees the stock's order, so a throw may be bad luck and no mistake.`,
		Example: `  patience analyze runs/baselines --agent heuristic --episodes 200
  patience analyze games.jsonl --record wins.jsonl --format json`,
		Args: cobra.ExactArgs(1),
	}
	var (
		agents          = cmd.Flags().StringArray("agent", nil, "analyze only the games of the agent of this `NAME`; may be repeated")
		episodes        = intFlag(cmd, "episodes", 0, 1, limit.Episodes, "analyze only so many of each agent's first games (default all)")
		limits          = solverFlags(cmd, "search")
		workers, format = workersFlag(cmd), formatFlag(cmd)
		record          = cmd.Flags().String("record", "", "write each lost game that could be won, played on by its winning line, to the game file `FILE`")
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		display := progress.New(os.Stderr, "")
		var a *analyze.Analysis
		err := recording(*record, func(w io.Writer) (err error) {
			a, err = analyze.Read(cmd.Context(), args[0], analyze.Options{
				Solver: limits(), Agents: *agents, Episodes: *episodes, Workers: *workers, Progress: display.Count("games"),
			})
			if err != nil || w == nil {
				return err
			}
			return a.WriteWins(w)
		})
		if display.Clear(); a == nil {
			return err
		}
		// If the record cannot be written, printing the analysis keeps the work.
		return cmp.Or(a.Write(cmd.OutOrStdout(), string(*format)), err)
	}
	return cmd
}
