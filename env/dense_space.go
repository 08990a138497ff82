package env

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/patience/patience/engine"
)

// DenseVersion rises whenever the dense tensor's layout or meaning changes.
const DenseVersion = 1

// DenseWidth is the number of values in each row of the dense tensor.
const DenseWidth = 64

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

const (
	cardPlanes = `rank near_distance far_distance playable
		safe parent_on_top child_at_hand parent_close parent_unseen copy_shown previous_shown next_shown`
	stackPlanes = `empty height run disorder is_waste is_stock bottom_fills bottom_rank lowest_rank
		kings trapped under_king near_king one_run
		top.king second.king third.king top.covers_lower second.covers_lower third.covers_lower
		near_playable middle_playable holds_playable near_soon holds_soon near_wanted holds_wanted near_child`
	countPlanes = `home lowest_foundation highest_foundation stock hidden waste can_redeal redeals
		empty_piles any_empty playable_tops any_safe draw_playable draw_child draw_king draw_wanted stock_known`
)

// PilePlanes names the columns of every row but the last.
func (DenseSpace) PilePlanes() []string {
	var names []string
	for _, card := range []string{"top", "second", "third"} {
		for name := range strings.FieldsSeq(cardPlanes) {
			names = append(names, card+"."+name)
		}
	}
	return append(names, strings.Fields(stackPlanes)...)
}

// GlobalPlanes names the columns of the last row.
func (DenseSpace) GlobalPlanes() []string {
	var names []string
	for _, set := range []string{"unseen", "on_top", "in_talon"} {
		for rank := engine.Ace; rank <= engine.King; rank++ {
			names = append(names, fmt.Sprintf("%s.%d", set, rank))
		}
	}
	for suit := range engine.Suit(engine.NumSuits) {
		names = append(names, suit.String()+".high", suit.String()+".low")
	}
	return append(names, strings.Fields(countPlanes)...)
}

// Matrix returns a gonum view of a tensor. It copies nothing.
func (s DenseSpace) Matrix(tensor []float32) mat.Matrix { return denseMatrix(tensor[:s.Len()]) }

type denseMatrix []float32

func (m denseMatrix) Dims() (rows, columns int) { return len(m) / DenseWidth, DenseWidth }
func (m denseMatrix) At(i, j int) float64       { return float64(m[i*DenseWidth:][:DenseWidth][j]) }
func (m denseMatrix) T() mat.Matrix             { return mat.Transpose{Matrix: m} }
