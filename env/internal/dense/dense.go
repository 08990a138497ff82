package dense

//go:generate go run -C ../../../tools ./dense -out ../env/internal/dense/kernels_amd64.s

import (
	"math"
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/simd"
)

// Width is the number of values in a row.
const Width = 96

// Changes says what has happened since an [Encoder] last wrote. The zero value says that the position is a new one.
type Changes struct {
	kept  uint32 // the places that no move has touched, place p in bit p
	taken uint8  // the cards that have left the waste
}

// Moved notes that m has been played.
func (c *Changes) Moved(m engine.Move) {
	c.kept &^= 1<<(m.From()%32) | 1<<(m.To()%32)
	c.taken += uint8(bit.Of(m.From() == engine.Waste))
	if m == engine.Redeal {
		c.kept = 0
	}
}

func (c *Changes) touched(p engine.Place) bool { return c.kept>>p&1 == 0 }

// An Encoder writes dense tensors. It remembers each stack, so that a move costs the reading of
// only two, and of those only the cards that are not buried.
type Encoder struct {
	stacks [engine.MaxPiles + 2]stack // in the order of the rows
	global global
	tables *tables
	// progress holds each suit's row of progressColumns, and home the cards with a copy there.
	progress [engine.NumSuits]*[4 * 16]float32
	home     engine.CardSet
	counts   keyCounts
	// layers has each pile's layers in turn, and then the waste's. The stock's go down from the end.
	layers [128]layer
	bases  [engine.MaxPiles + 1]uint8 // where each pile's layers begin, and the waste's
}

// Write writes the tensor of v into dst. It leaves changes empty.
func (e *Encoder) Write(dst []float32, v *engine.View, changes *Changes) {
	n := v.NumPiles()
	waste, stock := &e.stacks[n], &e.stacks[n+1]
	if changes.kept == 0 {
		e.begin(v)
	}
	allPiles := uint32(1)<<n - 1
	for stale := allPiles &^ changes.kept; stale != 0; stale &= stale - 1 {
		e.readPile(v, bits.TrailingZeros32(stale))
	}
	if changes.touched(engine.Waste) {
		e.readWaste(waste, v, changes.taken)
	}
	if changes.touched(engine.Stock) {
		e.readStock(stock, v)
	}
	if changes.touched(engine.Foundation) {
		e.readHome(v)
	}
	*changes = Changes{kept: math.MaxUint32}

	var (
		t tableau
		r relations
	)
	rows, global := dst[:(n+2)*Width], (*[Width]float32)(dst[(n+2)*Width:])
	if simd.Enabled {
		sumAVX2(&t, &e.stacks[0], n)
	} else {
		t.sum(e.stacks[:n])
	}
	r.relate(v, &t, waste, stock, e.home)
	e.global.read(v, &r, &t, waste, stock)
	if simd.Enabled {
		rowsAVX2(&rows[0], e, &r, n+2)
		globalAVX2(global, &e.global)
	} else {
		e.writeRows(rows, v, &r)
		e.global.write(global)
	}
}

// begin forgets the last position, and reads the piles' buried cards.
func (e *Encoder) begin(v *engine.View) {
	n := v.NumPiles()
	e.tables, e.counts, e.global = tablesOf(v), keyCounts{}, scales
	clear(e.stacks[:n+2])
	base := 0
	for i := range n {
		cards, layers := v.Pile(i), e.layers[base:]
		buried := len(cards) - v.Run(i)
		e.bases[i], e.stacks[i].depth, layers[0] = uint8(base), uint8(buried), layer{}
		e.bury(layers[:buried+1], v, cards)
		base += buried + 1
	}
	e.bases[n], e.layers[base], e.layers[len(e.layers)-1] = uint8(base), layer{}, layer{}
}
