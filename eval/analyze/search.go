package analyze

import (
	"context"
	"fmt"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
)

// A position that can be won is reached only from positions that can be won. So along a game
// the winnable positions come first and the lost ones after, and bisection finds the move
// between. A reversible move changes nothing of that, so only the positions marked * need the solver:
//
//	deal ~ * → ~ ~ * → * → ~ *      ~ a reversible move   → any other
//	  winnable       |   lost
//
// A search may also decide nothing. Most are quick, so the game is gone over with few nodes
// before the positions that are left get more.

// Each pass over a game has growth times the nodes of the one before, and the first at least leastNodes.
const (
	leastNodes = 2000
	growth     = 12
)

// A deal is the games that began in one position. What one of them proves serves the others.
type deal struct {
	games []*Game
	wins  [][]engine.Move // from the deal
	// asked holds what the solver has said of each position so far.
	asked map[engine.State]answer
}

type answer struct {
	solver.Result
	allowed int // nodes
}

func (d *deal) analyze(ctx context.Context, options solver.Options) {
	d.asked = map[engine.State]answer{}
	var searches []*search
	for _, g := range d.games {
		s := newSearch(g)
		if s.positions[len(g.Moves)].Won() {
			d.wins = append(d.wins, g.Moves)
			g.Verdict, g.LastWinnable = Won, len(g.Moves)
		} else {
			searches = append(searches, s)
		}
	}
	passes := budgets(options.Nodes)
	for i, nodes := range passes {
		options.Nodes = nodes
		for _, s := range searches {
			d.narrow(s, i > 0 && i == len(passes)-1, func(at int) solver.Result { return d.ask(ctx, s.positions[at], options) })
		}
	}
	for _, s := range searches {
		d.share(s)
		s.conclude()
	}
	d.wins, d.asked = nil, nil
}

// check replays each line, and holds the proofs of loss against them.
func (d *deal) check() error {
	for _, g := range d.games {
		if g.LastWinnable < 0 {
			continue
		}
		r, err := gamefile.New(g.Game, g.ID, g.Start, g.WinningMoves())
		if err != nil || !*r.Won || g.FirstLost >= 0 && g.FirstLost <= g.LastWinnable {
			return fmt.Errorf("deal %s: the line from move %d does not win, or its position was proved lost, which is a fault in the solver",
				g.ID, g.LastWinnable+1)
		}
	}
	return nil
}

// budgets returns the nodes of each pass.
func budgets(most int) []int {
	list := []int{most}
	for list[0]/growth >= leastNodes {
		list = slices.Insert(list, 0, list[0]/growth)
	}
	return list
}

func (d *deal) ask(ctx context.Context, s engine.State, options solver.Options) solver.Result {
	a, ok := d.asked[s]
	if !ok || a.Verdict == solver.Unknown && a.allowed < options.Nodes {
		a = answer{solver.Solve(ctx, s, options), options.Nodes}
		d.asked[s] = a
	}
	return a.Result
}

// share gives a search the deal's wins.
func (d *deal) share(s *search) {
	for _, win := range d.wins {
		s.winnable(0, win)
	}
}

// narrow is one pass over a game. It begins at the deal, which every game shares and where many
// are lost. Then it bisects for the first loss and for the last win; the two go the same way,
// at no further cost, until a search decides nothing. A costly pass ends there, since the
// game would then most likely stay unknown however far its bounds were narrowed.
func (d *deal) narrow(s *search, costly bool, ask func(at int) solver.Result) {
	d.share(s)
	decide := func(at int) bool {
		r := ask(at)
		switch r.Verdict {
		case solver.Winnable:
			d.wins = append(d.wins, slices.Concat(s.Moves[:at], r.Line))
			s.winnable(at, r.Line)
		case solver.Unwinnable:
			s.lost(at)
		}
		return r.Verdict != solver.Unknown
	}
	if s.LastWinnable < 0 && s.FirstLost != 0 {
		decide(0)
	}
	for _, seekLoss := range []bool{true, false} {
		from, to := 0, len(s.Moves)
		for open := s.open(from, to); len(open) > 0; open = s.open(from, to) {
			switch at := open[len(open)/2]; {
			case decide(at):
			case costly:
				return
			case seekLoss:
				from = at + 1
			default:
				to = at - 1
			}
		}
	}
}

// A search narrows a lost game's LastWinnable and FirstLost.
type search struct {
	*Game
	positions []engine.State // after each number of moves
}

func newSearch(g *Game) *search {
	g.LastWinnable, g.FirstLost = -1, -1
	s := &search{Game: g}
	_, _ = g.Replay(func(_ int, at *engine.State) error { // it has been checked
		s.positions = append(s.positions, *at)
		return nil
	})
	if end := &s.positions[len(g.Moves)]; !end.Won() && !end.CanMove() {
		s.lost(len(g.Moves))
	}
	return s
}

// reversible reports whether the game goes on from a position by a move that can be taken back.
func (s *search) reversible(at int) bool {
	return at < len(s.Moves) && s.positions[at].Reversible(s.Moves[at])
}

// open returns the positions from and to the given ones that are undecided, and worth a search.
func (s *search) open(from, to int) (list []int) {
	if s.FirstLost >= 0 {
		to = min(to, s.FirstLost-1)
	}
	for at := max(from, s.LastWinnable+1); at <= to; at++ {
		if !s.reversible(at) {
			list = append(list, at)
		}
	}
	return list
}

// winnable takes a line that wins from a position. It also wins from those that it shares with the game.
func (s *search) winnable(at int, line []engine.Move) {
	for len(line) > 0 && at < len(s.Moves) && line[0] == s.Moves[at] {
		at, line = at+1, line[1:]
	}
	if at > s.LastWinnable || at == s.LastWinnable && len(line) < len(s.Line) {
		s.LastWinnable, s.Line = at, line
	}
}

func (s *search) lost(at int) {
	for at > 0 && s.reversible(at-1) {
		at--
	}
	s.FirstLost = at
}

func (s *search) conclude() {
	for s.LastWinnable >= 0 && s.reversible(s.LastWinnable) {
		m := s.Moves[s.LastWinnable]
		s.winnable(s.LastWinnable+1, slices.Concat([]engine.Move{engine.NewMove(m.To(), m.From(), m.Count())}, s.Line))
	}
	switch {
	case s.FirstLost == 0:
		s.Verdict = LostAtDeal
	case s.LastWinnable == len(s.Moves):
		s.Verdict = Unfinished
	case s.FirstLost == s.LastWinnable+1:
		s.Verdict = Thrown
	default:
		s.Verdict = Unknown
	}
}
