package ppo

import (
	"math"

	"github.com/patience/patience/internal/nn/kernel"
)

// An orthogonalizer brings all the singular values of a matrix near 1, by the Newton-Schulz
// iteration of Jordan et al., "Muon: an optimizer for hidden layers in neural networks" (2024).
// The zero value is ready.
type orthogonalizer struct{ gram, factor, next kernel.Matrix }

// orthogonalize works on x in place, which has no gaps between rows.
func (o *orthogonalizer) orthogonalize(x kernel.Matrix) {
	const iterations, a, b, c = 5, 3.4445, -4.7750, 2.0315
	squares := 0.0
	for _, v := range x.Data {
		squares += float64(v) * float64(v)
	}
	if squares < 1e-30 { // the layer has no gradient
		clear(x.Data)
		return
	}
	kernel.Scale(x.Data, float32(1/math.Sqrt(squares)))
	for range iterations {
		// x becomes x(a + bG + cG²), where G is xᵀx.
		o.gram.Zero(x.Cols, x.Cols)
		o.factor.Zero(x.Cols, x.Cols)
		o.next.Zero(x.Rows, x.Cols)
		kernel.AddTMul(o.gram, x, x)
		kernel.AddMul(o.factor, o.gram, o.gram)
		for i, g := range o.gram.Data {
			o.factor.Data[i] = b*g + c*o.factor.Data[i]
		}
		for i := range x.Cols {
			o.factor.Row(i)[i] += a
		}
		kernel.AddMul(o.next, x, o.factor)
		copy(x.Data, o.next.Data)
	}
}
