// Package gemm multiplies float32 matrices, and has the few elementwise steps that
// lie between a network's products. It runs on AVX2 and FMA where package simd
// says so, and otherwise on gonum's BLAS and plain Go.
//
// Goroutines may call it at once on different outputs, which is how a batch is
// spread over the cores. The order of each sum depends on the shapes alone.
package gemm

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/patience/patience/internal/simd"
)

//go:generate go run -C ../../../tools ./gemm -out ../internal/nn/gemm/kernel_amd64.s -stubs ../internal/nn/gemm/kernel_amd64.go -pkg gemm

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

// AddMul adds ab to c.
func AddMul(c, a, b Matrix) { addProduct(c, operand{a, false}, operand{b, false}) }

// AddTMul adds aᵀb to c.
func AddTMul(c, a, b Matrix) { addProduct(c, operand{a, true}, operand{b, false}) }

// AddMulT adds abᵀ to c.
func AddMulT(c, a, b Matrix) { addProduct(c, operand{a, false}, operand{b, true}) }

// An operand is a matrix or its transpose.
type operand struct {
	Matrix
	transposed bool
}

func (o operand) shape() (rows, cols int) {
	if o.transposed {
		return o.Cols, o.Rows
	}
	return o.Rows, o.Cols
}

func (o operand) blas() blas.Transpose {
	if o.transposed {
		return blas.Trans
	}
	return blas.NoTrans
}

func addProduct(c Matrix, a, b operand) {
	rows, depth := a.shape()
	if bRows, cols := b.shape(); rows != c.Rows || cols != c.Cols || depth != bRows {
		panic("gemm: the shapes do not fit")
	}
	if rows == 0 || depth == 0 || c.Cols == 0 {
		return
	}
	// The kernels check no bounds.
	_, _, _ = a.Row(a.Rows-1), b.Row(b.Rows-1), c.Row(c.Rows-1)
	if simd.Enabled {
		addProductFMA(c, a, b)
	} else {
		addProductBLAS(c, a, b)
	}
}

func addProductBLAS(c Matrix, a, b operand) {
	_, depth := a.shape()
	gonum.Implementation{}.Sgemm(a.blas(), b.blas(), c.Rows, c.Cols, depth,
		1, a.Data, a.Stride, b.Data, b.Stride, 1, c.Data, c.Stride)
}
