package env

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

const (
	// usualMoves is room for the moves of nearly any position.
	usualMoves = 128
	// maxWords is the length of the longest actionSet.
	maxWords = (gridStart+engine.King*(engine.MaxPiles+1)*(engine.MaxPiles+1))/64 + 1
)

// An actionSet holds action a in bit a%64 of word a/64.
type actionSet []uint64

func (s ActionSpace) words() int { return s.Len()/64 + 1 }

// setMoves fills dst with the actions of some legal moves.
func (s ActionSpace) setMoves(dst actionSet, v *engine.View, moves []engine.Move) {
	clear(dst)
	for _, m := range moves {
		a := uint(s.Action(v, m))
		dst[a/64] |= 1 << (a % 64)
	}
}

// setLegal fills dst with the actions of all legal moves. It builds the grid a row
// at a time, which spares the many unforeseeable branches of listing moves.
func (s ActionSpace) setLegal(dst actionSet, v *engine.View) {
	if s.layered {
		var buf [usualMoves]engine.Move
		s.setMoves(dst, v, v.Moves(buf[:0]))
		return
	}
	piles := uint(s.side-1) % 32
	var rows [32]uint32
	for i := range min(piles, engine.MaxPiles) {
		rows[i] = destinations(v, v.Top(int(i)), piles)
	}
	rows[piles] = destinations(v, v.WasteTop(), piles)
	if v.RunMoves() {
		for i := range min(piles, engine.MaxPiles) {
			pile := v.Pile(int(i))
			for j := len(pile) - v.Run(int(i)); j < len(pile)-1; j++ {
				rows[i] |= uint32(v.Targets(pile[j]))
			}
		}
	}

	var word uint64
	if v.StockLen() > 0 {
		word = 1 << ActionDraw
	} else if v.RedealsLeft() > 0 && v.WasteTop() != engine.NoCard {
		word = 1 << ActionRedeal
	}
	n, used := 0, uint(gridStart)
	for _, row := range rows[:piles+1] {
		word |= uint64(row) << (used % 64)
		if used += piles + 1; used >= 64 {
			dst[n] = word
			n, used = n+1, used-64
			word = uint64(row) >> ((piles + 1 - used) % 64)
		}
	}
	dst[n] = word
}

// destinations returns the grid's row for a single card, which may be NoCard.
func destinations(v *engine.View, c engine.Card, piles uint) uint32 {
	row := uint32(v.Targets(c)) | uint32(v.Needed()>>(c%engine.CardLimit)&1)<<(piles%32)
	if c == engine.NoCard {
		row = 0
	}
	return row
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

// bools spells out each byte's bits.
var bools = func() (table [256][8]bool) {
	for n := range table {
		for bit := range table[n] {
			table[n][bit] = n>>bit&1 != 0
		}
	}
	return table
}()

// expand writes the set as a mask, which has an entry for each action.
func (s actionSet) expand(mask []bool) {
	for _, word := range s {
		for range 8 {
			if len(mask) < 8 {
				copy(mask, bools[uint8(word)][:])
				return
			}
			*(*[8]bool)(mask) = bools[uint8(word)]
			mask, word = mask[8:], word>>8
		}
	}
}
