package agents

import (
	"github.com/patience/patience/engine"
)

// A moveKind is a class of moves that the greedy agent ranks.
type moveKind uint8

const (
	toFoundation moveKind = iota
	fromWaste             // to a pile
	inTableau             // irreversible, or freeing a pile or a card that can go home
	toSpace               // from the tableau to an empty pile, where any card may go there
	fromStock             // a draw or a redeal
	numKinds
)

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
	}
	return inTableau
}

// greedy plays the first useful move of the first kind in its order.
type greedy struct {
	order [numKinds]moveKind
	moves []engine.Move
}

func (a *greedy) Reset(uint64) {}

func (a *greedy) Act(t *Turn) engine.Move {
	a.moves = t.Useful(a.moves[:0])
	var first [numKinds]engine.Move
	for _, m := range a.moves {
		if kind := kindOf(&t.View, m); first[kind] == engine.NoMove {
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
