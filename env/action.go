package env

import (
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// The actions that every game has. The others form a grid; see [ActionSpace].
const (
	ActionDraw = iota
	ActionRedeal
	// ActionConcede ends any episode as lost. A mask allows it only for a deal that offers no
	// move at all, so that no mask is empty while an episode lasts, and such a deal still counts.
	ActionConcede
	gridStart
)

// An ActionSpace numbers a game's moves from 0.
//
// After [ActionConcede] comes a square grid, row by row: a row for each source
// (the piles, then the waste) and a column for each destination (the piles, then
// the foundations). The position fixes how many cards move. Only where any run
// may fill an empty pile does it not: then the first grid moves one card there,
// and twelve more grids move from 2 to 13.
//
// [Actions.Space] describes the other kind of space, whose actions are not single moves.
type ActionSpace struct {
	side    int // piles + 1
	perSide int // 2^20/side, rounded up, to divide by multiplying
	layered bool
	ways    int // 0 for ordinary actions
}

// NewActionSpace returns the actions of game.
func NewActionSpace(game *engine.Game) ActionSpace {
	r := game.Rules()
	side := len(r.Piles) + 1
	return ActionSpace{
		side: side, perSide: 1<<20/side + 1, layered: r.RunMoves && r.Fill == engine.FillAny,
	}
}

// Len returns the number of actions.
func (s ActionSpace) Len() int {
	switch {
	case s.ways > 0:
		return macro.NumActions(s.side-1, s.ways)
	case s.layered:
		return gridStart + engine.King*s.side*s.side
	}
	return gridStart + s.side*s.side
}

// Places returns where an action below Len takes cards from and to. For
// [ActionConcede] both are [engine.Stock]. A macro move to a parent or a space does
// not say which, and both are its source.
func (s ActionSpace) Places(action int) (from, to engine.Place) {
	switch action {
	case ActionDraw:
		return engine.Stock, engine.Waste
	case ActionRedeal:
		return engine.Waste, engine.Stock
	case ActionConcede:
		return engine.Stock, engine.Stock
	}
	if s.ways > 0 {
		from, kind, _ := s.Macro(action)
		if kind == MacroBuild {
			return from, from
		}
		return from, engine.Foundation
	}
	from, to, _ = s.cell(action)
	return from, to
}

func (s ActionSpace) cell(action int) (from, to engine.Place, layer int) {
	side, row := s.side, (action-gridStart)*s.perSide>>20
	column := action - gridStart - row*side
	for ; row >= side; row -= side {
		layer++
	}
	from, to = engine.Place(row), engine.Place(column)
	if row == side-1 {
		from = engine.Waste
	}
	if column == side-1 {
		to = engine.Foundation
	}
	return from, to, layer
}

// Action returns the ordinary action of a move that is legal in v. For macro actions, see [Env.ActionsOf].
func (s ActionSpace) Action(v *engine.View, m engine.Move) int {
	switch m {
	case engine.Draw:
		return ActionDraw
	case engine.Redeal:
		return ActionRedeal
	}
	row, column := min(int(m.From()), s.side-1), min(int(m.To()), s.side-1)
	if s.layered && v.EmptyPiles()>>m.To()&1 != 0 {
		row += (m.Count() - 1) * s.side
	}
	return gridStart + row*s.side + column
}

// Move returns the legal move that an ordinary action, which may be any number, stands for in
// v, or [engine.NoMove] if there is none.
func (s ActionSpace) Move(v *engine.View, action int) engine.Move {
	if action >= 0 && action < s.Len() && s.ways == 0 {
		if m := s.move(v, action); v.Legal(m) {
			return m
		}
	}
	return engine.NoMove
}

// move returns the move that an action below Len stands for, legal or not.
func (s *ActionSpace) move(v *engine.View, action int) engine.Move {
	if action < gridStart {
		return [gridStart]engine.Move{ActionDraw: engine.Draw, ActionRedeal: engine.Redeal}[action]
	}
	from, to, layer := s.cell(action)
	count := 1
	if v.RunMoves() && from.IsPile() && to.IsPile() {
		top, parent := v.Top(int(from)), v.Top(int(to))
		switch {
		case parent != engine.NoCard:
			count = max(0, parent.Rank()-top.Rank())
		case s.layered:
			count, layer = layer+1, 0
		default:
			count = engine.King + 1 - top.Rank()
		}
	}
	if layer > 0 {
		return engine.NoMove
	}
	return engine.NewMove(from, to, count)
}

// Mask sets mask, which has an entry for each action, to allow just the given
// legal moves of v.
func (s ActionSpace) Mask(mask []bool, v *engine.View, moves []engine.Move) {
	clear(mask[:s.Len()])
	for _, m := range moves {
		mask[s.Action(v, m)] = true
	}
}

// Name describes an action, as in "draw" or "t3-t5", or for a macro move "t3 build" or "t3 home 2".
func (s ActionSpace) Name(action int) string {
	switch {
	case action < 0 || action >= s.Len():
		return fmt.Sprintf("not from 0 to %d", s.Len()-1)
	case action < gridStart:
		return [...]string{"draw", "redeal", "concede"}[action]
	case s.ways > 0:
		return s.macroName(action)
	}
	from, to, layer := s.cell(action)
	return engine.NewMove(from, to, layer+1).String()
}
