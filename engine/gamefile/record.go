// Package gamefile reads and writes the game file: JSON Lines, one deal and its
// moves a line. docs/game-file.md describes the format.
package gamefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
)

// A Record is one game of a file.
type Record struct {
	Game *engine.Game
	// ID and Agent are optional labels, of the deal and of who played it.
	ID, Agent string
	// Origin, unless it is empty, says that the deal is no plain shuffle: it is "screened",
	// "winnable" or "mined".
	Origin string
	// Start is the position before the first move.
	Start engine.State
	Moves []engine.Move

	// Legal, Cards and Won are what the record claims, or nil where it is silent:
	// the legal moves before each move and after the last, and the outcome.
	Legal [][]engine.Move
	Cards *int
	Won   *bool

	// Line is the line of its file on which the record begins, if it was read.
	Line int
}

// New returns the record of a game that began at start, with its outcome. It
// replays the moves, so an illegal one is an error. The record shares moves.
func New(game *engine.Game, id string, start engine.State, moves []engine.Move) (*Record, error) {
	r := &Record{Game: game, ID: id, Start: start, Moves: moves}
	end, err := r.Replay(nil)
	if err != nil {
		return nil, err
	}
	r.Cards, r.Won = new(end.Home()), new(end.Won())
	return r, nil
}

// Replay plays the moves and returns the last position. Unless visit is nil, it
// is shown each position, from the start to the last, with the number of moves
// played so far; an error from it ends the replay.
func (r *Record) Replay(visit func(played int, s *engine.State) error) (engine.State, error) {
	s := r.Start
	for i := 0; ; i++ {
		if visit != nil {
			if err := visit(i, &s); err != nil {
				return s, err
			}
		}
		if i == len(r.Moves) {
			return s, nil
		}
		if err := s.Apply(r.Moves[i]); err != nil {
			return s, fmt.Errorf("move %d: %w", i+1, err)
		}
	}
}

// Annotate sets Legal, Cards and Won to what the engine computes.
func (r *Record) Annotate() error {
	var legal [][]engine.Move
	end, err := r.Replay(func(_ int, s *engine.State) error {
		// The file lists moves in the order of their text.
		moves := s.Moves([]engine.Move{})
		slices.SortFunc(moves, func(a, b engine.Move) int { return strings.Compare(a.String(), b.String()) })
		legal = append(legal, moves)
		return nil
	})
	if err != nil {
		return err
	}
	r.Legal, r.Cards, r.Won = legal, new(end.Home()), new(end.Won())
	return nil
}

// Check replays the game and reports the first illegal move, or the first claim
// that differs from the engine.
func (r *Record) Check() error {
	if r.Legal != nil && len(r.Legal) != len(r.Moves)+1 {
		return fmt.Errorf("legal: has %d lists, but %d moves need %d", len(r.Legal), len(r.Moves), len(r.Moves)+1)
	}
	end, err := r.Replay(r.checkLegal)
	switch {
	case err != nil:
		return err
	case r.Cards != nil && *r.Cards != end.Home():
		return fmt.Errorf("cards: the file says %d, the engine %d", *r.Cards, end.Home())
	case r.Won != nil && *r.Won != end.Won():
		return fmt.Errorf("won: the file says %t, the engine %t", *r.Won, end.Won())
	}
	return nil
}

func (r *Record) checkLegal(played int, s *engine.State) error {
	if r.Legal == nil {
		return nil
	}
	fault := func(format string, m engine.Move) error {
		place := "after the last move"
		if played < len(r.Moves) {
			place = fmt.Sprintf("before move %d", played+1)
		}
		return fmt.Errorf("legal, %s: "+format, place, m)
	}
	listed := r.Legal[played]
	for i, m := range listed {
		if !s.Legal(m) {
			return fault("the file lists %v, which the engine forbids", m)
		}
		if slices.Contains(listed[:i], m) {
			return fault("the file lists %v twice", m)
		}
	}
	for _, m := range s.Moves(nil) {
		if !slices.Contains(listed, m) {
			return fault("the file lacks %v, which the engine allows", m)
		}
	}
	return nil
}
