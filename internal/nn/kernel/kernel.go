// Package kernel is the arithmetic under all of the networks: sums of a table's rows in floats and
// in integers, the scatter-add that undoes them, products of matrices, and the elementwise steps
// between these. Each takes its widths from its arguments.
//
// It runs on AVX2 and FMA, or in part on NEON, where package simd says so, and otherwise on gonum's BLAS and plain Go.
// Integer results are the same either way. Goroutines may call it at once on different outputs,
// which is how a batch is spread over the cores. The order of each sum depends on the shapes alone.
package kernel

//go:generate go run -C ../../../tools ./kernel -out ../internal/nn/kernel/kernels_amd64.s

// A Matrix is a view of numbers in row-major order.
type Matrix struct {
	Rows, Cols int
	Stride     int // the distance from one row's start to the next's
	Data       []float32
}

// Of returns the matrix whose rows fill the start of data.
func Of(rows, cols int, data []float32) Matrix { return Matrix{rows, cols, cols, data[:rows*cols]} }

// Row returns row i.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Resize gives m the shape, keeping its memory if that is large enough. Its
// numbers are then arbitrary.
func (m *Matrix) Resize(rows, cols int) {
	if n := rows * cols; cap(m.Data) < n {
		m.Data = make([]float32, n+n/4)
	}
	*m = Of(rows, cols, m.Data)
}

// Zero is [Matrix.Resize] that leaves zeros.
func (m *Matrix) Zero(rows, cols int) {
	m.Resize(rows, cols)
	clear(m.Data)
}
