package play

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/output"
)

// A game is a line of play and a point in it: the moves after that point are
// those that were undone.
type game struct {
	rules      *engine.Game
	id, origin string
	moves      []engine.Move
	// past holds the position before each move played, and then the present one.
	past []agents.Episode
	// saved and savedTo are the moves that a file holds, and that file if it was
	// this game that wrote it.
	saved   []engine.Move
	savedTo string
}

func newGame(r *gamefile.Record) (*game, error) {
	if _, err := r.Replay(nil); err != nil {
		return nil, fmt.Errorf("the game on line %d: %w", r.Line, err)
	}
	g := &game{rules: r.Game, id: r.ID, origin: r.Origin, moves: slices.Clone(r.Moves), saved: r.Moves, past: []agents.Episode{{State: r.Start}}}
	g.seek(len(g.moves))
	return g, nil
}

func (g *game) now() *agents.Episode { return &g.past[len(g.past)-1] }

func (g *game) played() []engine.Move { return g.moves[:len(g.past)-1] }

// seek undoes or redoes moves until n are played, or as near as can be.
func (g *game) seek(n int) {
	n = min(max(n, 0), len(g.moves))
	g.past = g.past[:min(len(g.past), n+1)]
	for _, m := range g.moves[len(g.past)-1 : n] {
		next := *g.now()
		next.History.Record(&next.State.View, m)
		next.State.Do(m)
		g.past = append(g.past, next)
	}
}

// play makes the legal move m. The undone moves are kept if m is the first of them.
func (g *game) play(m engine.Move) {
	n := len(g.played())
	if n == len(g.moves) || g.moves[n] != m {
		g.moves = append(g.played(), m)
	}
	g.seek(n + 1)
}

// unsaved reports whether leaving would lose moves of a game that is not over.
func (g *game) unsaved() bool {
	played := g.played()
	return g.now().State.CanMove() && (len(played) > len(g.saved) || !slices.Equal(played, g.saved[:len(played)]))
}

func (g *game) save(path string) error {
	r, err := gamefile.New(g.rules, g.id, g.past[0].State, slices.Clone(g.played()))
	if err != nil {
		return err
	}
	r.Origin = g.origin
	// A game that was saved alone may be saved again in its place.
	if err := output.Check(path); err != nil && (!errors.Is(err, output.ErrInput) || !holdsOnly(path, r.Start)) {
		return err
	}
	if err := atomicfile.Write(path, func(w io.Writer) error { return gamefile.NewWriter(w).Write(r) }); err != nil {
		return err
	}
	g.saved, g.savedTo = r.Moves, path
	return nil
}

// holdsOnly reports whether the file at path is one game, on the given deal.
func holdsOnly(path string, deal engine.State) bool {
	games := 0
	for r, err := range gamefile.ReadFile(path) {
		if games++; err != nil || games > 1 || r.Start != deal {
			return false
		}
	}
	return true
}
