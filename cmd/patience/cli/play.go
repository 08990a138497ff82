package cli

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/cmd/patience/internal/play"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/limit"
)

func newPlay() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play [FILE]",
		Short: "Play in the terminal, with undo, hints and the solver's verdict",
		Long:  "Play deals a new game, from a random seed unless --seed is given, or goes on with the games of FILE.",
		Example: "  patience play\n" +
			"  patience play --game thirty-nine-steps --deals winnable\n" +
			"  patience play saved.jsonl --agent runs/td",
		Args: cobra.MaximumNArgs(1),
	}
	name := wordFlag(cmd, "game", engine.Games()[0], "a built-in `GAME`, or the path of a rules file")
	spec, split, seed := dealsFlag(cmd), splitFlag(cmd, deals.Train), seedFlag(cmd)
	id := cmd.Flags().String("id", "", "open only the games of FILE with this `ID`")
	helpers := cmd.Flags().StringArray("agent", nil, "an `AGENT` to give hints and to watch, ahead of the built-in ones; may be repeated")
	nodes := intFlag(cmd, "nodes", solver.DefaultNodes, 1, math.MaxInt32, "positions that the solver may examine")

	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		opts := play.Options{Agents: *helpers, Nodes: *nodes}
		if len(files) == 1 {
			for _, flag := range []string{"game", "deals", "split", "seed"} {
				if cmd.Flags().Changed(flag) {
					return usagef("--%s does not go with a file, which has its own deals", flag)
				}
			}
			opts.Games = withID(files[0], *id, gamefile.ReadFile(files[0]))
		} else {
			if *id != "" {
				return usagef("--id needs a file")
			}
			if !cmd.Flags().Changed("seed") {
				*seed = rand.Uint64N(1_000_000)
			}
			game, source, err := openDeals(*name, *spec, *split, *seed)
			if err != nil {
				return err
			}
			opts.Games = deals.Records(game, source, cmp.Or(source.Len(), limit.Episodes))
		}
		if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("play needs a terminal; replay prints a game as plain text")
		}
		return play.Run(cmd.Context(), opts)
	}
	return cmd
}
