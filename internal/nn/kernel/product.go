package kernel

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/patience/patience/internal/simd"
)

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
		panic("kernel: the shapes do not fit")
	}
	if rows == 0 || depth == 0 || c.Cols == 0 {
		return
	}
	// The kernels check no bounds.
	_, _, _ = a.Row(a.Rows-1), b.Row(b.Rows-1), c.Row(c.Rows-1)
	if simd.Networks {
		addProductTiled(c, a, b)
	} else {
		addProductBLAS(c, a, b)
	}
}

func addProductBLAS(c Matrix, a, b operand) {
	_, depth := a.shape()
	gonum.Implementation{}.Sgemm(a.blas(), b.blas(), c.Rows, c.Cols, depth,
		1, a.Data, a.Stride, b.Data, b.Stride, 1, c.Data, c.Stride)
}
