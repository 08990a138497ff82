package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine"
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
		return suggest.OneOf("format", text, "boards", "jsonl")
	}, "boards, or jsonl for each game again with legal, cards and won as the engine computes them")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, records := args[0], gamefile.ReadFile(args[0])
		if name == "-" {
			name = "standard input"
			records = gamefile.Read(name, cmd.InOrStdin())
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		if *check && !cmd.Flags().Changed("format") {
			*format = "totals"
		}
		err := replay(cmd.Context(), out, name, withID(name, *id, records), *check, *format)
		// A failed write fails Flush too, which words it without blaming a game.
		return cmp.Or(out.Flush(), err)
	}
	return cmd
}

// withID yields those of a file's records that have the id, or all if it is empty.
func withID(name, id string, records iter.Seq2[*gamefile.Record, error]) iter.Seq2[*gamefile.Record, error] {
	return func(yield func(*gamefile.Record, error) bool) {
		found := false
		for r, err := range records {
			if err != nil || id == "" || r.ID == id {
				if found = true; !yield(r, err) {
					return
				}
			}
		}
		if !found {
			yield(nil, fmt.Errorf("%s: no game has the id %q", name, id))
		}
	}
}

// replay plays the records of the named file, and stops at the first fault. The format is one of
// the flag's, or "totals" for just one line at the end.
func replay(ctx context.Context, w io.Writer, name string, records iter.Seq2[*gamefile.Record, error], check bool, format string) error {
	games, moves, lists := 0, 0, 0
	jsonl := gamefile.NewWriter(w)
	for r, err := range records {
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		games, moves, lists = games+1, moves+len(r.Moves), lists+len(r.Legal)
		if check {
			err = r.Check()
		}
		switch {
		case err != nil:
		case format == "boards":
			err = printBoards(w, r)
		case format == "jsonl":
			if err = r.Annotate(); err == nil {
				err = jsonl.Write(r)
			}
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, r.Line, err)
		}
	}
	if format != "totals" {
		return nil
	}
	_, err := fmt.Fprintf(w, "ok: games %d, moves %d, lists of legal moves %d\n", games, moves, lists)
	return err
}

func printBoards(w io.Writer, r *gamefile.Record) error {
	heading := r.Game.Name()
	if r.ID != "" {
		heading += fmt.Sprintf(", deal %q", r.ID)
	}
	if r.Agent != "" {
		heading += fmt.Sprintf(", played by %q", r.Agent)
	}
	end, err := r.Replay(func(played int, s *engine.State) error {
		if played > 0 {
			heading = fmt.Sprintf("move %d: %v", played, r.Moves[played-1])
		}
		_, err := fmt.Fprintf(w, "%s\n%v\n", heading, s)
		return err
	})
	if err != nil {
		return err
	}
	outcome := "unfinished"
	if end.Won() {
		outcome = "won"
	} else if !end.CanMove() {
		outcome = "lost"
	}
	_, err = fmt.Fprintf(w, "%s: %d of %d cards home\n\n", outcome, end.Home(), end.NumCards())
	return err
}
