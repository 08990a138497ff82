package env

import (
	"fmt"

	"github.com/patience/patience/engine"
)

// A Batch holds the caller's buffers for a [Vector]'s results, slot after slot.
// A buffer that is nil is not computed.
//
// In the step that ends a slot's episode, the slot is reset: the observations, Views and
// Masks then show the new episode, and the rest tell of the one that ended. See
// [Config.NextStepReset] for the other way.
type Batch struct {
	Dense []float32
	Views []engine.View
	Masks []bool

	Rewards    []float64
	Terminated []bool
	Truncated  []bool
	Infos      []Info
	// The final observations are written only for the slots whose episodes end.
	FinalDense []float32
	FinalViews []engine.View

	// These are like Dense and FinalDense, for the observations of [CardsSpace] and of [Buried].
	Cards, FinalCards   []uint8
	Buried, FinalBuried []float32
}

// NewBatch returns a batch with every buffer but those of views and of the other observations.
func (v *Vector) NewBatch() *Batch {
	b := v.newBatch()
	b.Dense, b.FinalDense = make([]float32, v.Len()*v.denseLen), make([]float32, v.Len()*v.denseLen)
	return b
}

// NewCardsBatch is like [Vector.NewBatch], with the cards observation in place of the dense one.
func (v *Vector) NewCardsBatch() *Batch {
	b := v.newBatch()
	b.Cards, b.FinalCards = make([]uint8, v.Len()*v.cardsLen), make([]uint8, v.Len()*v.cardsLen)
	return b
}

// NewBuriedBatch is like [Vector.NewBatch], with the buried tensor in place of the dense one.
func (v *Vector) NewBuriedBatch() *Batch {
	b := v.newBatch()
	b.Buried, b.FinalBuried = make([]float32, v.Len()*v.buriedLen), make([]float32, v.Len()*v.buriedLen)
	return b
}

func (v *Vector) newBatch() *Batch {
	n := v.Len()
	return &Batch{
		Masks:      make([]bool, n*v.numActions),
		Rewards:    make([]float64, n),
		Terminated: make([]bool, n),
		Truncated:  make([]bool, n),
		Infos:      make([]Info, n),
	}
}

func (v *Vector) check(b *Batch) error {
	n := v.Len()
	for _, buffer := range [...]struct {
		name       string
		have, want int
	}{
		{"Dense", len(b.Dense), n * v.denseLen},
		{"Views", len(b.Views), n},
		{"Masks", len(b.Masks), n * v.numActions},
		{"Rewards", len(b.Rewards), n},
		{"Terminated", len(b.Terminated), n},
		{"Truncated", len(b.Truncated), n},
		{"Infos", len(b.Infos), n},
		{"FinalDense", len(b.FinalDense), n * v.denseLen},
		{"FinalViews", len(b.FinalViews), n},
		{"Cards", len(b.Cards), n * v.cardsLen},
		{"FinalCards", len(b.FinalCards), n * v.cardsLen},
		{"Buried", len(b.Buried), n * v.buriedLen},
		{"FinalBuried", len(b.FinalBuried), n * v.buriedLen},
	} {
		if buffer.have != 0 && buffer.have != buffer.want {
			return fmt.Errorf("the batch's %s holds %d values, not %d", buffer.name, buffer.have, buffer.want)
		}
	}
	return nil
}
