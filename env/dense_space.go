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
const DenseWidth = 96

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
	headPlanes = `rank king urgency free_parents
		parent_on_top fills parent_under parent_buried parent_to_come parent_near_in_stock parent_near_in_waste parent_in_waste`
	cardPlanes = headPlanes + `
		playable soon follows next_at_hand next_near copy_home copy_to_come equal_to_come
		child_leads_run child_is_next_head child_on_waste child_near_in_waste
		child_in_waste child_near_in_stock child_to_come last_parent
		child_blocks waiting_children free_equals top_equals`
	stackPlanes = `empty height is_waste is_stock run breaks ordered rooted blockers run_blockers king_blockers
		run_carries run_playable near_playable would_block
		scarce_playable scarce_soon wanted_parents movable_heads stranded_heads`
	countPlanes = `home lowest_foundation highest_foundation stock any_stock stock_known waste waste_depth
		can_redeal redeals empty_piles one_empty two_empty breaks ordered_piles rooted_piles
		playable_tops movable stranded draw_playable draw_child draw_king draw_wanted`
)

// PilePlanes names the columns of every row but the last.
func (DenseSpace) PilePlanes() []string {
	var names []string
	for _, card := range [][2]string{{"top", cardPlanes}, {"under", cardPlanes}, {"head", headPlanes}} {
		for name := range strings.FieldsSeq(card[1]) {
			names = append(names, card[0]+"."+name)
		}
	}
	return append(names, strings.Fields(stackPlanes)...)
}

// GlobalPlanes names the columns of the last row.
func (DenseSpace) GlobalPlanes() []string {
	var names []string
	for _, set := range []string{"in_stock", "in_waste", "on_top", "head", "free"} {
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
