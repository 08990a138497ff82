// Package replay prints and checks the games of a game file.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
)

// WithID yields those of a file's records that have the id, or all if it is empty.
func WithID(name, id string, records iter.Seq2[*gamefile.Record, error]) iter.Seq2[*gamefile.Record, error] {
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

// A Replayer plays the games of a file, and prints them.
type Replayer struct {
	// Name stands for the file in errors.
	Name string
	// Check fails at a game whose legal moves, cards or outcome differ from the engine's.
	Check  bool
	Output Output
	To     io.Writer
}

// An Output says what is printed.
type Output string

// The outputs.
const (
	Boards Output = "boards" // the board after every move
	JSONL  Output = "jsonl"  // each game again, with all that the engine computes of it
	Totals Output = "totals" // one line at the end
)

// Run replays the records, and stops at the first fault.
func (p *Replayer) Run(ctx context.Context, records iter.Seq2[*gamefile.Record, error]) error {
	games, moves, lists := 0, 0, 0
	jsonl := gamefile.NewWriter(p.To)
	for r, err := range records {
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		games, moves, lists = games+1, moves+len(r.Moves), lists+len(r.Legal)
		if err := p.replay(r, jsonl); err != nil {
			return fmt.Errorf("%s:%d: %w", p.Name, r.Line, err)
		}
	}
	if p.Output != Totals {
		return nil
	}
	_, err := fmt.Fprintf(p.To, "ok: games %d, moves %d, lists of legal moves %d\n", games, moves, lists)
	return err
}

func (p *Replayer) replay(r *gamefile.Record, jsonl *gamefile.Writer) error {
	if p.Check {
		if err := r.Check(); err != nil {
			return err
		}
	}
	switch p.Output {
	case Totals:
		return nil
	case Boards:
		return printBoards(p.To, r)
	}
	if err := r.Annotate(); err != nil {
		return err
	}
	return jsonl.Write(r)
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
