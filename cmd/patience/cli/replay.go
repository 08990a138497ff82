package cli

import (
	"bufio"
	"cmp"

	"github.com/spf13/cobra"

	"github.com/patience/patience/cmd/patience/internal/replay"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/suggest"
)

func newReplay() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Print the boards of a game file, or check it against the engine",
		Long: "Replay plays each game of FILE (- for standard input) and prints the board after every move.\n" +
			"It stops with an error at the first illegal move.",
		Args: cobra.ExactArgs(1),
	}
	check := cmd.Flags().Bool("check", false, "fail where a game's legal, cards or won differ from the engine; prints no boards")
	id := cmd.Flags().String("id", "", "replay only the games with this `ID`")
	format := newFlag(cmd, "format", "FORMAT", "boards", func(text string) (string, error) {
		return suggest.OneOf("format", text, string(replay.Boards), string(replay.JSONL))
	}, "boards, or jsonl for each game again with legal, cards and won as the engine computes them")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, records := args[0], gamefile.ReadFile(args[0])
		if name == "-" {
			name = "standard input"
			records = gamefile.Read(name, cmd.InOrStdin())
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		r := replay.Replayer{Name: name, Check: *check, Output: replay.Output(*format), To: out}
		if *check && !cmd.Flags().Changed("format") {
			r.Output = replay.Totals
		}
		err := r.Run(cmd.Context(), replay.WithID(name, *id, records))
		// A failed write fails Flush too, which words it without blaming a game.
		return cmp.Or(out.Flush(), err)
	}
	return cmd
}
