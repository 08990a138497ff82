package env

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/buried"
)

// BuriedWidth is the number of values in each row of the buried tensor.
const BuriedWidth = DenseWidth + buried.Width

// BuriedLen returns the number of values in the buried tensor, which has the same rows.
func (s DenseSpace) BuriedLen() int { return s.Rows() * BuriedWidth }

// Buried writes into dst, which must hold [DenseSpace.BuriedLen] values, the dense tensor of v with
// each row made longer by planes on what lies deep in the piles. They are made for games with no
// stock, whose cards move singly and whose spaces stay empty. It allocates nothing.
func Buried(dst []float32, v *engine.View) {
	Dense(dst, v)
	widen(dst, v)
}

// Buried writes the tensor of the function [Buried].
func (e *Env) Buried(dst []float32) {
	e.Dense(dst)
	widen(dst, e.View())
}

// widen turns the dense tensor at the start of dst into the buried one.
func widen(dst []float32, v *engine.View) {
	var planes buried.Planes
	planes.Describe(v)
	// The rows move apart in place, so the last goes first.
	last := DenseSpace{v.NumPiles()}.Rows() - 1
	for i := last; i >= 0; i-- {
		row := dst[i*BuriedWidth:][:BuriedWidth]
		copy(row[:DenseWidth], dst[i*DenseWidth:])
		switch {
		case i == last:
			copy(row[DenseWidth:], planes.Whole[:])
		case i < v.NumPiles():
			copy(row[DenseWidth:], planes.Piles[i][:])
		default:
			clear(row[DenseWidth:])
		}
	}
}
