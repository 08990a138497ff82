package agents

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A moveKind is a class of moves that the greedy agent ranks.
type moveKind uint8

const (
	toFoundation moveKind = iota
	fromWaste             // to a pile
	offNonParent          // between piles, and not reversible
	shuffle               // between piles, and reversible
	toSpace               // from the tableau to an empty pile, Kings aside
	fromStock             // a draw or a redeal
	numKinds
)

type order [numKinds]moveKind

func kindOf(v *engine.View, m engine.Move) moveKind {
	switch {
	case m.To() == engine.Foundation:
		return toFoundation
	case !m.To().IsPile():
		return fromStock
	case m.From() == engine.Waste:
		return fromWaste
	case v.Top(int(m.To())) == engine.NoCard && v.Moved(m).Rank() != engine.King:
		return toSpace
	case v.Reversible(m):
		return shuffle
	}
	return offNonParent
}

// greedy plays the first useful move of the first kind in its order.
type greedy struct {
	order order
	moves []engine.Move
}

func openGreedy(game *engine.Game, _ *Options) (Factory, error) {
	order := bestOrder(game.Rules())
	return Factory{KeepsToUseful: true, New: func() Agent { return &greedy{order: order} }}, nil
}

func (a *greedy) Reset(uint64) {}

func (a *greedy) Act(t *Turn) engine.Move { return a.choose(&t.View, &t.History) }

func (a *greedy) choose(v *engine.View, history *env.History) engine.Move {
	a.moves = history.Useful(a.moves[:0], v)
	var first [numKinds]engine.Move
	for _, m := range a.moves {
		if kind := kindOf(v, m); first[kind] == engine.NoMove {
			first[kind] = m
		}
	}
	for _, kind := range a.order {
		if first[kind] != engine.NoMove {
			return first[kind]
		}
	}
	return GiveUp
}

// bestOrder returns the order that did best, of all that draw last, on 400
// validation deals of the built-in game that is most like these rules.
func bestOrder(rules engine.Rules) order {
	if rules.RunMoves {
		return order{offNonParent, fromWaste, toFoundation, shuffle, toSpace, fromStock}
	}
	if rules.Fill == engine.FillAny {
		return order{toFoundation, fromWaste, offNonParent, toSpace, shuffle, fromStock}
	}
	return order{toFoundation, fromWaste, offNonParent, shuffle, toSpace, fromStock}
}
