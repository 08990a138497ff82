package gemm

import "github.com/patience/patience/internal/simd"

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
	for i := range x {
		x[i] *= by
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
