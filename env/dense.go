package env

import (
	"gonum.org/v1/gonum/mat"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/dense"
)

// DenseVersion rises whenever the dense tensor's layout or meaning changes.
const DenseVersion = 1

// DenseWidth is the number of values in each row of the dense tensor.
const DenseWidth = dense.Width

// Dense writes the dense tensor of v into dst, which must hold [DenseSpace.Len]
// values. It allocates nothing.
func Dense(dst []float32, v *engine.View) {
	var e dense.Encoder
	e.Write(dst, v, new(dense.Changes))
}

// A DenseSpace describes a game's dense tensor: rows of [DenseWidth] values from 0
// to 1. There is a row for each pile, one for the waste and one for the stock, all
// with the columns of [DenseSpace.PilePlanes], and a last, global row with those
// of [DenseSpace.GlobalPlanes].
type DenseSpace struct{ piles int }

// NewDenseSpace describes the dense tensor of game.
func NewDenseSpace(game *engine.Game) DenseSpace { return DenseSpace{game.NumPiles()} }

// Rows returns the number of rows, the global one included.
func (s DenseSpace) Rows() int { return s.piles + 3 }

// Len returns the number of values.
func (s DenseSpace) Len() int { return s.Rows() * DenseWidth }

// Row returns the row that describes a place. The foundations' is the global row.
func (s DenseSpace) Row(p engine.Place) int {
	switch p {
	case engine.Waste:
		return s.piles
	case engine.Stock:
		return s.piles + 1
	case engine.Foundation:
		return s.piles + 2
	}
	return int(p)
}

// PilePlanes names the columns of every row but the last.
func (DenseSpace) PilePlanes() []string { return dense.StackNames() }

// GlobalPlanes names the columns of the last row.
func (DenseSpace) GlobalPlanes() []string { return dense.GlobalNames() }

// Matrix returns a gonum view of a tensor. It copies nothing.
func (s DenseSpace) Matrix(tensor []float32) mat.Matrix { return denseMatrix(tensor[:s.Len()]) }

type denseMatrix []float32

func (m denseMatrix) Dims() (rows, columns int) { return len(m) / DenseWidth, DenseWidth }
func (m denseMatrix) At(i, j int) float64       { return float64(m[i*DenseWidth:][:DenseWidth][j]) }
func (m denseMatrix) T() mat.Matrix             { return mat.Transpose{Matrix: m} }
