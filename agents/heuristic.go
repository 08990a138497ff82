package agents

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/heuristic"
	"github.com/patience/patience/internal/macro"
)

// ruleBased plays the macro move after which the heuristic scores the position highest.
type ruleBased struct {
	weights *heuristic.Weights
	lister  macro.Lister
	line    line
}

func (a *ruleBased) Reset(uint64) { a.line.clear() }

func (a *ruleBased) Act(t *Turn) engine.Move {
	if m := a.line.next(&t.View); m != engine.NoMove {
		return m
	}
	choice := a.weights.Choose(a.lister.List(&t.View))
	if choice == nil {
		return GiveUp
	}
	a.line.set(&t.View, choice.Moves)
	return a.line.next(&t.View)
}
