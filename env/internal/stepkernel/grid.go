package stepkernel

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/simd"
)

const (
	// maxSide is the bytes in half a vector, which has one for each row of a grid.
	maxSide = 16
	// MaxWords is the length of the longest set of actions that a Grid fills.
	MaxWords = maxSide*maxSide/64 + 1
)

// A Grid finds the moves of cards in a position, 32 actions at a time. Its sets hold action a in
// bit a%64 of word a/64.
type Grid struct {
	words int
	cells [MaxWords]cells
}

// cells holds the row and the column of each of a word's actions.
type cells struct{ from, to [64]uint8 }

// NewGrid returns the kernels for a square of actions that begins at start, or nil if there are none.
func NewGrid(start, side int) *Grid {
	const outside = 0x80 // as an index, it picks zero
	if !simd.Enabled || side > maxSide {
		return nil
	}
	g := &Grid{words: (start+side*side)/64 + 1}
	for action := range 64 * g.words {
		from, to := outside, outside
		if cell := action - start; cell >= 0 && cell < side*side {
			from, to = cell/side, cell%side
		}
		word := &g.cells[action/64]
		word.from[action%64], word.to[action%64] = uint8(from), uint8(to)
	}
	return g
}

// Legal fills set with the legal moves.
func (g *Grid) Legal(set []uint64, v *engine.View) {
	legalAVX2(&set[:g.words][0], g.words, &g.cells[0], v)
}

// Useful sorts the legal moves for the useful mask. It leaves out those to any empty pile but the
// first, and of a whole pile to an empty one. Of the rest, sure gets those that are irreversible, and
// doubtful the others, but for those to a parent that is not among worthwhile.
//
// It returns the first row whose top card is among safe, or a number above the last.
func (g *Grid) Useful(sure []uint64, doubtful *[MaxWords]uint64, v *engine.View, safe, worthwhile engine.CardSet) (safeRow int) {
	rows := usefulAVX2(&sure[:g.words][0], &doubtful[0], g.words, &g.cells[0], v, safe, worthwhile)
	return bits.TrailingZeros32(uint32(rows))
}
