package feature

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// Beneath sums up the cards that lie under a card. Each rank of each suit has four bits, which are the [Cover] of such a card.
type Beneath [engine.NumSuits]uint64

// A Cover says which cards of its own suit a card lies above.
type Cover uint8

// The covers. Each has the bits of those before it, so that of several cards is their union.
const (
	overLower  Cover = 1 // a copy of a lower card
	overNearer Cover = 3 // its nearer copy
	OverAll    Cover = 7 // every copy of it that is left

	// In a [Beneath], a card's twin has this bit as well.
	overTwin = 8
)

// Cover returns that of a higher card of the suit, which lies above this one and not its twin.
func (s Standing) Cover() Cover { return roleCovers[s/roleUnit] }

var roleCovers = [16]Cover{Farther: overLower, Nearer: overNearer, Last: OverAll}

// covering holds what a card adds to its suit's word, by its role, plus overTwin if it lies above that, and by its rank.
var covering = func() (words [16][16]uint64) {
	const higherRanks = 0x1111_1111_1111_1110
	for role := range Roles {
		for rank := range words[role] {
			words[role][rank] = (overTwin + higherRanks*uint64(roleCovers[role])) << (4 * rank)
			words[role+overTwin][rank] = higherRanks * uint64(OverAll) << (4 * rank)
		}
	}
	return words
}()

// Of returns what c would cover.
func (b *Beneath) Of(c engine.Card) Cover { return Cover(b[c/16%4] >> (4 * c % 64) & 15) }

// Add lays c on the others, and returns what it covers.
func (b *Beneath) Add(c engine.Card, s Standing) Cover {
	word := &b[c/16%4]
	cover := Cover(*word >> (4 * c % 64) & 15)
	*word |= covering[(uint(s/roleUnit)|uint(cover&overTwin))%16][c%16]
	return cover
}

// Blockings is the number of grades of [Cover.Blocks].
const Blockings = 4

// Blocks grades how badly a card covers a lower card of its suit: not at all, a copy of it,
// its nearer copy, or every copy that is left.
func (c Cover) Blocks() int { return bits.Len8(uint8(c % overTwin)) }
