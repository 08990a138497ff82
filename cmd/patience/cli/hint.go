package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/cmd/patience/internal/hint"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/internal/table"
)

func newHint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hint FILE",
		Short: "Say what to play in any position",
		Long: `Print the planner's move, its rivals with their chances and, once no card is unseen, the verdict.

FILE (- for standard input) is a board with a pile a line, bottom card first; a position as
JSON; or a game file, after its last move. Cards that it does not name are unseen.`,
		Example: "  patience hint board.txt\n  patience hint games.jsonl --id pysol:32001 --format json",
		Args:    cobra.ExactArgs(1),
	}
	name := cmd.Flags().String("game", "", "a built-in `GAME` or a rules file, where FILE does not say and could be of several")
	id := cmd.Flags().String("id", "", "take the game of FILE with this `ID`")
	spec := wordFlag(cmd, "agent", "planner:transfer=true", "the `PLANNER`, as in planner:budget=100,model=runs/mine")
	format := newFlag(cmd, "format", "FORMAT", table.Terminal, func(text string) (table.Format, error) {
		return suggest.OneOf("format", text, table.Terminal, table.JSON)
	}, "table or json")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var game *engine.Game
		if *name != "" {
			if game, err = engine.Load(*name); err != nil {
				return err
			}
		}
		path, text := args[0], io.NopCloser(cmd.InOrStdin())
		if path == "-" {
			path = "standard input"
		} else if text, err = userfile.Stream(path); err != nil {
			return err
		}
		defer text.Close()
		game, view, err := gamefile.ReadPosition(path, text, game, *id)
		if err != nil {
			return err
		}
		planner, err := agents.Open(game, *spec)
		if err != nil {
			return err
		}
		advice, err := agents.Hint(cmd.Context(), planner, &view)
		if err != nil {
			return err
		}
		return hint.Write(cmd.OutOrStdout(), *format, game, &view, advice)
	}
	return cmd
}
