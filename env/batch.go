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

	// These are like Dense and FinalDense, for the observation of [CardsSpace], and for any observation.
	Cards, FinalCards               []uint8
	Observations, FinalObservations *Observations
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

// NewBatchOf is like [Vector.NewBatch], with the observations of a space in place of the dense tensor.
func (v *Vector) NewBatchOf(s ObservationSpace) *Batch {
	b := v.newBatch()
	b.Observations, b.FinalObservations = s.New(v.Len()), s.New(v.Len())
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
	} {
		if buffer.have != 0 && buffer.have != buffer.want {
			return fmt.Errorf("the batch's %s holds %d values, not %d", buffer.name, buffer.have, buffer.want)
		}
	}
	for _, o := range [...]*Observations{b.Observations, b.FinalObservations} {
		if o != nil {
			if err := o.check(v.Env(0).config.Game, n); err != nil {
				return err
			}
		}
	}
	return nil
}
