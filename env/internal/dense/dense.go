// Package dense writes the dense tensor: a row for each pile, for the waste and for the
// stock, and a global row. docs/tensor.md says what each column means.
package dense

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// Width is the number of values in a row.
const Width = 96

// An Encoder writes dense tensors. It remembers each stack, so that a move costs
// the reading of only two.
type Encoder struct {
	fresh  uint32 // the stacks that are up to date, by place
	stacks [engine.Stock + 1]stack
}

// Reset forgets every stack, as for a new deal.
func (e *Encoder) Reset() { e.fresh = 0 }

// Moved notes that m has been played.
func (e *Encoder) Moved(m engine.Move) { e.fresh &^= 1<<(m.From()%32) | 1<<(m.To()%32) }

// Write writes the tensor of v into dst.
func (e *Encoder) Write(dst []float32, v *engine.View) {
	n := v.NumPiles()
	all := uint32(1)<<n - 1 | 1<<engine.Waste | 1<<engine.Stock
	for stale := all &^ e.fresh; stale != 0; stale &= stale - 1 {
		place := engine.Place(bits.TrailingZeros32(stale))
		e.stacks[place].read(v, place)
	}
	e.fresh = all

	var r relations
	piles, waste, stock := e.stacks[:n], &e.stacks[engine.Waste], &e.stacks[engine.Stock]
	r.relate(v, piles, waste, stock)
	row := func(i int) *[Width]float32 { return (*[Width]float32)(dst[i*Width:]) }
	for i := range piles {
		r.writeStack(row(i), v, &piles[i])
	}
	r.writeStack(row(n), v, waste)
	r.writeStack(row(n+1), v, stock)
	r.writeGlobal(row(n+2), v, piles, waste, stock)
}
