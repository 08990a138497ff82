package features

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// everySuit, shifted by a rank, holds the cards of that rank.
const everySuit = 0x0001_0001_0001_0001

func lowest(s engine.CardSet) engine.Card {
	return engine.Card(bits.TrailingZeros64(uint64(s))) % engine.CardLimit
}

func trailingZeros(c counts) int { return bits.TrailingZeros32(uint32(c)) }

// height returns the number of a suit's cards that are in s, from the Ace up without a gap.
func height(s engine.CardSet, suit engine.Suit) int {
	return bits.TrailingZeros16(^uint16(s >> (16*suit%engine.CardLimit + 1)))
}

// below sums up the cards that lie under a card.
type below struct {
	any, nearer, all engine.CardSet // with a copy, the nearer copy, every copy left
}

func (b below) add(c *standing) below {
	set := c.card.Set()
	return below{
		any:    b.any | set,
		nearer: b.nearer | set&-engine.CardSet(flag(c.role != farther)),
		all:    b.all | set&(b.any|-engine.CardSet(flag(c.role == last))),
	}
}

// blockings is the number of grades of [below.blocks].
const blockings = 4

// blocks grades how badly c covers a lower card of its suit.
func (b below) blocks(c engine.Card) int {
	lower := c.Set() - (c &^ 15).Set()
	return flag(b.any&lower != 0) + flag(b.nearer&lower != 0) + flag(b.all&lower != 0)
}
