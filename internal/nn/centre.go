// Package nn holds what the networks beneath it train alike.
package nn

import "github.com/patience/patience/internal/nn/kernel"

// A Mean is μ, the mean of a layer's inputs. With it an optimizer sees the layer as (x−μ)W + c, while
// the network works out xW + b (Schraudolph, "Centering neural network gradient factors", 1998).
//
// No input of a layer is negative, so without this a step moves all of a unit's weights the same
// way, and soon leaves most units always on or always off.
type Mean []float32

// Centre turns a layer's bias from b into c.
func (m Mean) Centre(weights kernel.Matrix, bias []float32) {
	kernel.AddMul(row(bias), row(m), weights)
}

// Uncentre turns a layer's bias from c into b.
func (m Mean) Uncentre(weights kernel.Matrix, bias []float32) {
	kernel.Scale(bias, -1)
	m.Centre(weights, bias)
	kernel.Scale(bias, -1)
}

// CentreGradient turns the derivative by W with b held into that with c held, which lacks μᵀ times
// the derivative by the bias.
func (m Mean) CentreGradient(weights kernel.Matrix, bias []float32) {
	kernel.Scale(bias, -1)
	kernel.AddTMul(weights, row(m), row(bias))
	kernel.Scale(bias, -1)
}

func row(x []float32) kernel.Matrix { return kernel.Of(1, len(x), x) }
