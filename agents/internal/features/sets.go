package features

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

func trailingZeros(c counts) int { return bits.TrailingZeros32(uint32(c)) }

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
	lower := c.Below()
	return flag(b.any&lower != 0) + flag(b.nearer&lower != 0) + flag(b.all&lower != 0)
}
