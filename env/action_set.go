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
func (s *ActionSpace) setMoves(dst actionSet, v *engine.View, moves []engine.Move) {
	clear(dst)
	for _, m := range moves {
		a := uint(s.Action(v, m))
		dst[a/64] |= 1 << (a % 64)
	}
}

// setLegal fills dst with the actions of all legal moves. It builds the grid a row
// at a time, which spares the many unforeseeable branches of listing moves.
func (s *ActionSpace) setLegal(dst actionSet, v *engine.View) {
	if s.layered {
		var buf [usualMoves]engine.Move
		s.setMoves(dst, v, v.Moves(buf[:0]))
		return
	}
	var rows [engine.MaxPiles + 1]uint32
	piles := min(uint(s.side-1), engine.MaxPiles)
	// Most cards can go only to a parent.
	others := v.Needed() | engine.NoCard.Set()
	if v.EmptyPiles() != 0 {
		others |= s.fills
	}
	for i := range piles {
		c := v.Top(int(i))
		rows[i] = uint32(v.ParentPiles(c))
		if others.Has(c) {
			rows[i] = destinations(v, c, piles)
		}
	}
	rows[piles] = destinations(v, v.WasteTop(), piles)
	if v.RunMoves() {
		addRuns(rows[:piles], v)
	}

	var word uint64
	if v.StockLen() > 0 {
		word = 1 << ActionDraw
	} else if v.RedealsLeft() > 0 && v.WasteTop() != engine.NoCard {
		word = 1 << ActionRedeal
	}
	dst.pack(word, rows[:piles+1])
}

// destinations returns the grid's row for a single card, which may be NoCard.
func destinations(v *engine.View, c engine.Card, piles uint) uint32 {
	if c == engine.NoCard {
		return 0
	}
	return uint32(v.Targets(c)) | uint32(v.Needed()>>(c%engine.CardLimit)&1)<<(piles%32)
}

// addRuns adds to each pile's row the destinations of its runs. It works on keys:
// those of a run rise by one a card, changing colour if the rules say so.
func addRuns(rows []uint32, v *engine.View) {
	var taken engine.CardSet
	for i := range min(len(rows), engine.MaxPiles) {
		taken |= v.ChildKey(v.Top(i)).Set()
	}
	if v.EmptyPiles() != 0 {
		taken |= kings
	}
	flip := v.ChildKey(engine.NewCard(engine.Ace, engine.Clubs))
	for i := range min(len(rows), engine.MaxPiles) {
		key, run := v.Key(v.Top(i)), engine.CardSet(1)<<(v.Run(i)&63)-1
		keys := run&0x5554<<(key%engine.CardLimit) | run&0xaaaa<<((key^flip)%engine.CardLimit)
		for keys &= taken; keys != 0; keys &= keys - 1 {
			depth := bits.TrailingZeros64(uint64(keys))%16 - key.Rank()
			rows[i] |= uint32(v.Targets(v.Moved(engine.NewMove(engine.Place(i), 0, depth+1))))
		}
	}
}

// pack fills s with the actions before the grid, and then the grid's rows.
func (s actionSet) pack(word uint64, rows []uint32) {
	n, used, side := 0, uint(gridStart), uint(len(rows))
	for _, row := range rows {
		word |= uint64(row) << (used % 64)
		if used += side; used >= 64 {
			s[n] = word
			n, used = n+1, used-64
			word = uint64(row) >> ((side - used) % 64)
		}
	}
	s[n] = word
}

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
	clear(mask)
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			mask[64*i+bits.TrailingZeros64(word)] = true
		}
	}
}
