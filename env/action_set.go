package env

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/stepkernel"
	"github.com/patience/patience/internal/bit"
)

const (
	// usualMoves is room for the moves of nearly any position.
	usualMoves = 128
	// maxRows is the most rows in a grid, rounded up for actionSet.pack.
	maxRows = engine.MaxPiles + 2
	// maxWords is the length of the longest actionSet.
	maxWords = (gridStart+engine.King*(engine.MaxPiles+1)*(engine.MaxPiles+1))/64 + 1
)

// An actionSet holds action a in bit a%64 of word a/64. It is built from the rows of the grid, each
// of which has a bit for each destination: pile i in bit i, and then the foundations.
//
// In this file a shift is taken modulo its word's width only to spare the check of its size.
type actionSet []uint64

func (s ActionSpace) words() int { return s.Len()/64 + 1 }

// setMoves fills dst with the actions of some legal moves.
func (s *ActionSpace) setMoves(dst actionSet, v *engine.View, moves []engine.Move) {
	clear(dst)
	for _, m := range moves {
		dst.add(s.Action(v, m))
	}
}

// grids holds the kernels for each side of a grid, or nil.
var grids = func() (all [engine.MaxPiles + 2]*stepkernel.Grid) {
	for side := range all {
		all[side] = stepkernel.NewGrid(gridStart, side)
	}
	return all
}()

// kernels returns nil where the plain Go must run.
func (s *ActionSpace) kernels() *stepkernel.Grid {
	if s.layered {
		return nil
	}
	return grids[s.side]
}

// turns returns the set of the draw or the redeal, if either is legal.
func turns(v *engine.View) uint64 {
	// A redeal needs a waste to turn over, and an empty stock.
	draw := bit.Of(v.StockLen() > 0)
	redeal := bit.Of(v.RedealsLeft() > 0) & bit.Of(len(v.Waste()) > 0) &^ draw
	return uint64(draw<<ActionDraw | redeal<<ActionRedeal)
}

// setUseful fills dst with the actions of [History.Useful].
func (s *ActionSpace) setUseful(dst actionSet, v *engine.View, h *History) {
	grid := s.kernels()
	if grid == nil {
		var buf [usualMoves]engine.Move
		s.setMoves(dst, v, h.Useful(buf[:0], v))
		return
	}
	// A run that changes parents frees an equal of the new one, which must be able to go home.
	worthwhile := v.Cards()
	if v.RunMoves() {
		worthwhile = v.Parents(v.Children(v.Needed()))
	}
	var doubtful [stepkernel.MaxWords]uint64
	if row := grid.Useful(dst, &doubtful, v, safeCards(v), worthwhile); row < s.side {
		clear(dst)
		toFoundation := s.side - 1
		dst.add(gridStart + row*s.side + toFoundation)
		return
	}
	dst[0] |= turns(v)
	for i, word := range doubtful[:len(dst)] {
		for ; word != 0; word &= word - 1 {
			if action := 64*i + bits.TrailingZeros64(word); h.allowsReversible(v, s.move(v, action)) {
				dst.add(action)
			}
		}
	}
}

// setLegal fills dst with the actions of all legal moves.
func (s *ActionSpace) setLegal(dst actionSet, v *engine.View) {
	switch grid := s.kernels(); {
	case grid != nil:
		grid.Legal(dst, v)
		dst[0] |= turns(v)
	case s.layered:
		var buf [usualMoves]engine.Move
		s.setMoves(dst, v, v.Moves(buf[:0]))
	default:
		s.setRows(dst, v)
	}
}

// setRows is setLegal for a single grid. It builds that a row at a time, which spares the many
// unforeseeable branches of listing moves.
func (s *ActionSpace) setRows(dst actionSet, v *engine.View) {
	var rows [maxRows]uint32
	piles := min(uint(s.side-1), engine.MaxPiles)
	if v.RunMoves() {
		runRows(rows[:piles], v, bit.If(v.Fillers() != 0, uint32(v.EmptyPiles())))
	} else {
		// Most cards can go only to a parent.
		others := v.Needed() | engine.NoCard.Set() | bit.If(v.EmptyPiles() != 0, v.Fillers())
		for i := range piles {
			c := v.Top(int(i))
			rows[i] = uint32(v.ParentPiles(c))
			if others.Has(c) {
				rows[i] = destinations(v, c, piles)
			}
		}
	}
	rows[piles] = destinations(v, v.WasteTop(), piles)
	dst.pack(turns(v), &rows, piles+1)
}

// destinations returns the grid's row for a single card, which may be NoCard.
func destinations(v *engine.View, c engine.Card, piles uint) uint32 {
	if c == engine.NoCard {
		return 0
	}
	return uint32(v.Targets(c)) | uint32(bit.Of(v.Needed().Has(c)))<<(piles%32)
}

// runRows fills the piles' rows where runs move; kingPiles are the empty piles, if they take a King.
//
// A pile takes a part of a run if the key of its top card's children is among the run's keys. Those
// are numbered so as to be consecutive, so that is the test of a range, made on eight piles at once.
func runRows(rows []uint32, v *engine.View, kingPiles uint32) {
	// Where colours alternate, so does a bit of the keys along a run. Flipping it at every odd rank
	// leaves only the rank to change. The child of the first Ace has that bit alone, if it is in use.
	colour := v.ChildKey(engine.NewCard(engine.Ace, engine.Clubs))
	number := func(key engine.Card) uint64 {
		const rankToColour = 4 // from the lowest bit of a rank to that of a suit
		return uint64(key ^ colour&(key<<rankToColour))
	}
	var low, high uint64 // a byte for each of the first eight piles, and of the rest
	for i := min(len(rows), engine.MaxPiles) - 1; i >= 0; i-- {
		low, high = low<<8|number(v.ChildKey(v.Top(i))), high<<8|low>>56
	}
	for i := range min(len(rows), engine.MaxPiles) {
		top := v.Top(i)
		first := number(v.Key(top))
		end := first + uint64(v.Run(i))
		row := bytesWithin(low, first, end) | bytesWithin(high, first, end)<<8
		if engine.Card(end).Rank() > engine.King { // the run's head is a King
			row |= kingPiles
		}
		if v.Needed().Has(top) {
			row |= 1 << (uint(len(rows)) % 32)
		}
		rows[i] = row
	}
}

// bytesWithin returns a bit for each byte of a word that is from first up to end. All are below 128.
func bytesWithin(word, first, end uint64) uint32 {
	// With its high bit set, a byte borrows nothing from the next, and keeps that bit after a
	// subtraction just if it was no less. The product with gather has the eight high bits side by
	// side in its top byte.
	const highs, gather = 0x80 * bit.EachByte, 0x0002_0408_1020_4081
	word |= highs
	within := (word - first*bit.EachByte) &^ (word - end*bit.EachByte) & highs
	return uint32(within * gather >> 56)
}

// pack fills s with the actions before the grid, which word holds, and then the grid's rows. It
// takes those three at a time, since any three fit in a word.
func (s actionSet) pack(word uint64, rows *[maxRows]uint32, side uint) {
	n, used := 0, uint(gridStart)
	for i := uint(0); i < side && i < maxRows-2; i += 3 {
		three := (uint64(rows[i+2])<<(side%64)|uint64(rows[i+1]))<<(side%64) | uint64(rows[i])
		word |= three << (used % 64)
		used += 3 * side
		if used >= 64 { // the word is full, and what did not fit begins the next
			s[n] = word
			n, used = n+1, used-64
			word = three >> ((3*side - used) % 64)
		}
	}
	if n < len(s) {
		s[n] = word
	}
}

func (s actionSet) add(action int) { s[uint(action)/64] |= 1 << (uint(action) % 64) }

func (s actionSet) has(action int) bool {
	return uint(action)/64 < uint(len(s)) && s[action/64]>>(action%64)&1 != 0
}

func (s actionSet) empty() bool {
	var all uint64
	for _, word := range s {
		all |= word
	}
	return all == 0
}

func (s actionSet) list(dst []int) []int {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			dst = append(dst, 64*i+bits.TrailingZeros64(word))
		}
	}
	return dst
}

// expand writes the set as a mask, which has an entry for each action.
func (s actionSet) expand(mask []bool) {
	if stepkernel.Expand(mask, s) {
		return
	}
	clear(mask)
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			mask[64*i+bits.TrailingZeros64(word)] = true
		}
	}
}
