package kernel

import (
	"math"

	"github.com/patience/patience/internal/bit"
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

// AddEachRow adds every row of x to the start of sum.
func AddEachRow(sum []float32, x Matrix) {
	for i := range x.Rows {
		Add(sum[:x.Cols], x.Row(i))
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

// ReLU multiplies the negative numbers of x by a slope from 0 to 1. A NaN stays.
func ReLU(x []float32, slope float32) {
	n := vectorized(len(x))
	if n > 0 {
		reluFMA(&x[0], n, slope)
	}
	for i := n; i < len(x); i++ {
		x[i] = max(x[i], x[i]*slope)
	}
}

// ReLUGrad turns the gradient at the output y of a [ReLU] of slope 0 into that at its input.
func ReLUGrad(grad, y []float32) {
	y = y[:len(grad)]
	n := vectorized(len(grad))
	if n > 0 {
		gateFMA(&grad[0], &y[0], n)
	}
	for i := n; i < len(grad); i++ {
		grad[i] = math.Float32frombits(bit.If(y[i] != 0, math.Float32bits(grad[i])))
	}
}
