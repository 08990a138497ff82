package gemm

import (
	"math"

	"github.com/patience/patience/internal/simd"
)

// vectorized returns how many of n floats a kernel takes; plain Go does the rest.
func vectorized(n int) int {
	if simd.Enabled {
		return n &^ 7
	}
	return 0
}

// Add adds src to dst.
func Add(dst, src []float32) {
	src = src[:len(dst)]
	n := vectorized(len(dst))
	if n > 0 {
		addFMA(&dst[0], &src[0], n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] += src[i]
	}
}

// Scale multiplies x by a number.
func Scale(x []float32, by float32) {
	n := vectorized(len(x))
	if n > 0 {
		scaleFMA(&x[0], n, by)
	}
	for i := n; i < len(x); i++ {
		x[i] *= by
	}
}

// SumSquares returns the sum of the squares of x.
func SumSquares(x []float32) float64 {
	square := func(x float32) float64 { return float64(x) * float64(x) }
	var a, b, c, d float64 // so that no sum waits for the last
	for ; len(x) >= 4; x = x[4:] {
		a, b, c, d = a+square(x[0]), b+square(x[1]), c+square(x[2]), d+square(x[3])
	}
	for _, rest := range x {
		a += square(rest)
	}
	return a + b + c + d
}

// AdamRates are the constants of [Adam].
type AdamRates struct{ Memory, Uptake, SquareMemory, SquareUptake, Floor, Epsilon, Step float32 }

// Adam takes the gradient into its running mean and that of its square, and moves x against their
// quotient. The kernel fuses nothing, so it gives what the plain Go does on amd64.
func Adam(x, grad, mean, square []float32, r *AdamRates) {
	grad, mean, square = grad[:len(x)], mean[:len(x)], square[:len(x)]
	n := vectorized(len(x))
	if n > 0 {
		adamFMA(&x[0], &grad[0], &mean[0], &square[0], n, &r.Memory)
	}
	for i := n; i < len(x); i++ {
		g := grad[i]
		mean[i] = r.Memory*mean[i] + r.Uptake*g + r.Floor
		square[i] = r.SquareMemory*square[i] + r.SquareUptake*g*g + r.Floor
		x[i] -= r.Step * mean[i] / (float32(math.Sqrt(float64(square[i]))) + r.Epsilon)
	}
}

// ReLU sets the negative numbers of x to 0. A NaN stays.
func ReLU(x []float32) {
	n := vectorized(len(x))
	if n > 0 {
		reluFMA(&x[0], &x[0], n)
	}
	for i := n; i < len(x); i++ {
		x[i] = max(x[i], 0)
	}
}

// ReLUGrad turns the gradient at the output y of [ReLU] into that at its input.
func ReLUGrad(grad, y []float32) {
	y = y[:len(grad)]
	n := vectorized(len(grad))
	if n > 0 {
		gateFMA(&grad[0], &y[0], n)
	}
	for i := n; i < len(grad); i++ {
		if y[i] == 0 {
			grad[i] = 0
		}
	}
}
