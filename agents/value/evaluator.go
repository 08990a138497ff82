package value

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/grouped"
	"github.com/patience/patience/internal/macro"
)

// An Evaluator values positions for a search, a batch at a time. A [Net] is one. Goroutines may call it at once.
// If it has a method like [Net.Ways], the agent "value" offers it only so many ways to freeze cards.
type Evaluator interface {
	// Evaluate returns a finite value for each position of the batch, in order. None of them is won. A
	// network that gives one number for each returns that as [Scored]. The batch is valid until the call returns.
	Evaluate(b *Batch) ([]Value, error)
}

// A Batch is positions that wait to be valued. It holds only what the player knows.
type Batch struct {
	tree      *macro.Tree
	positions []macro.Position

	// Memory that is used again.
	observations env.Observations
	values       []Value
	view         engine.View
	encoder      grouped.Encoder
	sparse       [env.MaxFeatures]uint16
	features     []uint16 // what a Net read last
}

// Len returns the number of positions.
func (b *Batch) Len() int { return len(b.positions) }

// View returns a real position that stands for the one at index i, until the next call.
func (b *Batch) View(i int) *engine.View { return b.tree.Show(&b.view, &b.positions[i]) }

// Observe returns the positions' observations in a space of their game, until the next call.
func (b *Batch) Observe(space env.ObservationSpace) *env.Observations {
	b.observations.Space = space
	b.observations.Resize(b.Len())
	for i := range b.positions {
		b.observations.WritePosition(i, b.tree, &b.positions[i])
	}
	return &b.observations
}
