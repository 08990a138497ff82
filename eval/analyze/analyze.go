// Package analyze finds, with the solver, the move that threw each lost game, and a line that
// wins from just before it. It claims only what is proved: a win by a line that replays, and a
// loss by the solver's proof.
//
// A position that can be won is reached only from others that can, so the winnable positions of a game come
// first, and bisection finds the last. Positions joined by reversible moves need one search between them. A game
// is gone over with few nodes, and again with twelve times as many; the last pass ends at the first search that
// decides nothing. Games on one deal share their searches and their wins, so a game may be better decided beside
// others than alone. The number of workers changes nothing.
//
// The solver sees the stock's order, so a move that threw a game may be bad luck and no mistake.
package analyze

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/ordered"
	"github.com/patience/patience/internal/limit"
)

// A Verdict says how a game came to its end.
type Verdict string

// The verdicts.
const (
	Won        Verdict = "won"
	LostAtDeal Verdict = "lost_at_deal" // no play could have won it
	Thrown     Verdict = "thrown"       // it could be won before one move, and not after
	Unfinished Verdict = "unfinished"   // it stopped while it could still be won
	Unknown    Verdict = "unknown"      // the solver ran out of nodes
)

// A Game is a game that was played, and what is proved of it.
type Game struct {
	*gamefile.Record
	// Deals names the source of the deal, if the game is of a run.
	Deals   string
	Verdict Verdict
	// LastWinnable and FirstLost count the moves played at the last position that is proved
	// winnable and at the first that is proved lost, or are -1 where there is none. In a game
	// that was [Thrown] they are adjacent, and Moves[LastWinnable] is the move.
	LastWinnable, FirstLost int
	// Line wins from the position at LastWinnable.
	Line []engine.Move
}

// WinningMoves returns the game's own moves up to LastWinnable, followed by the line. It
// returns nil if no position is proved winnable.
func (g *Game) WinningMoves() []engine.Move {
	if g.LastWinnable < 0 {
		return nil
	}
	return append(append([]engine.Move{}, g.Moves[:g.LastWinnable]...), g.Line...)
}

// An Analysis holds the games in the order of the input.
type Analysis struct {
	Games []Game
	nodes int
	// caveats are on the agents of a run.
	caveats notes.List
}

// Options are the settings of an analysis. The zero value has the defaults.
type Options struct {
	// Solver limits the search of each position. Most searches are given far fewer nodes.
	Solver solver.Options
	// Agents, unless it is empty, names the agents whose games are wanted, and Episodes, unless
	// it is 0, is how many of each one's first games on each game and source of deals.
	Agents   []string
	Episodes int
	// Workers is the number of deals worked on at once; by default one a core. It changes no result.
	Workers int
	// Progress is called as games are done, one call at a time.
	Progress func(done, total int)
}

// Records analyzes games. It checks all of them by replay before it solves any.
func Records(ctx context.Context, records []*gamefile.Record, o Options) (*Analysis, error) {
	in := selection{Options: o}
	for i, r := range records {
		if err := r.Check(); err != nil {
			return nil, fmt.Errorf("game %d: %w", i+1, err)
		}
		in.add(r, "")
	}
	return in.analyze(ctx)
}

func (in *selection) analyze(ctx context.Context) (*Analysis, error) {
	if err := in.check(); err != nil {
		return nil, err
	}
	in.Solver.Nodes = cmp.Or(max(in.Solver.Nodes, 0), solver.DefaultNodes)
	work := func(d *deal) (*deal, error) {
		d.analyze(ctx, in.Solver)
		return d, cmp.Or(ctx.Err(), d.check()) // a search that was cut short says nothing
	}
	done := 0
	err := ordered.Map(ctx, slices.Values(in.deals()), cmp.Or(in.Workers, limit.DefaultWorkers()),
		func() func(*deal) (*deal, error) { return work },
		func(d *deal) error {
			if done += len(d.games); in.Progress != nil {
				in.Progress(done, len(in.games))
			}
			return nil
		})
	if err != nil {
		return nil, err
	}
	return &Analysis{Games: in.games, nodes: in.Solver.Nodes, caveats: in.caveats}, nil
}
