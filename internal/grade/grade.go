// Package grade turns counts and sets of cards into the small numbers that index the
// dimensions of sparse features. Its functions run for every card of every position
// valued, so they use tables and masks in place of branches.
package grade

import "github.com/patience/patience/engine"

// Table returns, for each value, the number of the bounds that it reaches.
func Table(bounds ...int) (table [256]uint8) {
	for value := range table {
		for _, b := range bounds {
			table[value] += uint8(Bit(value >= b))
		}
	}
	return table
}

// Bit returns 1 for true and 0 for false.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Clip returns n as an index of a dimension of the given size, whose last stands for all beyond.
func Clip(n, size int) int { return min(n, size-1) }

// The roles of a copy of a card that is not home.
const (
	Nearer  = iota // the easier of two to get at, or the only one in a single deck
	Last           // its twin is home
	Farther        // the harder of two to get at
	Roles
)

// Beneath sums up the cards that lie under a card.
type Beneath struct {
	any, nearer, all engine.CardSet // with a copy, the nearer copy, every copy left
}

// Add returns b with one more card, which has the given role.
func (b Beneath) Add(c engine.Card, role uint8) Beneath {
	set := c.Set()
	return Beneath{
		any:    b.any | set,
		nearer: b.nearer | set&-engine.CardSet(Bit(role != Farther)),
		all:    b.all | set&(b.any|-engine.CardSet(Bit(role == Last))),
	}
}

// Blockings is the number of grades of [Beneath.Blocks].
const Blockings = 4

// Blocks grades how badly c covers a lower card of its suit: not at all, a copy of it,
// its nearer copy, or every copy that is left.
func (b Beneath) Blocks(c engine.Card) int {
	lower := c.Below()
	return Bit(b.any&lower != 0) + Bit(b.nearer&lower != 0) + Bit(b.all&lower != 0)
}
