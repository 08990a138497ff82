package env

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// A stack is what the dense tensor needs of a pile, the waste or the stock, as far
// as that depends on its own cards alone.
type stack struct {
	columns [stackWidth]float32
	// near and middle hold the four and the eight cards under the top one.
	cards, near, middle engine.CardSet
	// shown are the cards that a row describes in full: the top one; the run's head
	// where runs move, else the card under the top; and the first card under both
	// that one and the run.
	shown    [3]shownCard
	shownSet engine.CardSet
	// head leads the most cards that can move at once, and beneath lies under it.
	head, beneath engine.Card
}

type shownCard struct {
	card      engine.Card
	flagIndex uint8
}

// The stack's own columns.
const (
	columnEmpty = iota
	columnHeight
	columnRun
	columnDisorder
	columnIsWaste
	columnIsStock
	columnBottomFills
	columnBottomRank
	columnLowestRank
	columnKings
	columnTrapped
	columnUnderKing
	columnNearKing
	columnOneRun
	columnKing                         // of each card shown
	columnCoversLower = columnKing + 3 // likewise
)

func (s *stack) read(v *engine.View, place engine.Place) {
	*s = stack{}
	switch place {
	case engine.Waste:
		s.scan(v, v.Waste(), 1, false)
		s.columns[columnIsWaste] = 1
	case engine.Stock:
		var buf [engine.MaxCards]engine.Card
		known := v.KnownStock()
		for i, c := range known {
			buf[len(known)-1-i] = c
		}
		s.scan(v, buf[:len(known)], 1, false)
		s.columns[columnEmpty], s.columns[columnHeight] = flag(v.StockLen() == 0), depthScale[uint8(v.StockLen())]
		s.columns[columnIsStock] = 1
	default:
		s.scan(v, v.Pile(int(place)), v.Run(int(place)), v.RunMoves())
	}
}

// scan reads cards, which come bottom first, into an empty stack.
func (s *stack) scan(v *engine.View, cards []engine.Card, run int, runMoves bool) {
	n := len(cards)
	if n == 0 {
		s.columns[columnEmpty] = 1
		return
	}
	var set, trapped engine.CardSet
	var covers uint64 // by depth, the cards that lie over a lower one of their suit
	underKing := 0
	for i, c := range cards {
		lower := set & lowerInSuit[c%engine.CardLimit]
		trapped |= lower
		covers = covers<<1 | uint64(has(lower))
		if c.Rank() == engine.King {
			underKing = i
		}
		set |= c.Set()
	}
	for _, c := range cards[max(0, n-5) : n-1] {
		s.near |= c.Set()
	}
	s.middle = s.near
	for _, c := range cards[max(0, n-9):max(0, n-5)] {
		s.middle |= c.Set()
	}
	s.cards = set & v.Cards()

	depths := [3]int{0, 1, max(run, 2)}
	if runMoves {
		depths = [3]int{0, run - 1, run}
	}
	out := &s.columns
	for k, depth := range depths {
		if depth >= n || cards[n-1-depth] == engine.FaceDown {
			continue
		}
		c := cards[n-1-depth] % engine.CardLimit
		s.shown[k] = shownCard{c, flagIndex(c)}
		s.shownSet |= c.Set()
		out[columnKing+k] = flag(c.Rank() == engine.King)
		out[columnCoversLower+k] = flag(covers>>(uint(depth)%64)&1 != 0)
	}
	s.head, s.beneath = s.shown[0].card, s.shown[1].card
	if runMoves {
		s.head, s.beneath = s.shown[1].card, s.shown[2].card
	}
	out[columnHeight], out[columnRun], out[columnDisorder] = depthScale[uint8(n)], rankScale[run%16], depthScale[uint8(n-run)]
	out[columnBottomFills], out[columnBottomRank] = flag(v.Fills(cards[0])), rankScale[cards[0].Rank()]
	out[columnLowestRank] = rankScale[bits.TrailingZeros16(ranks(set))%16]
	out[columnKings], out[columnTrapped] = quarterScale[count(set&kings)], depthScale[count(trapped)]
	out[columnUnderKing], out[columnNearKing] = depthScale[uint8(underKing)], flag(s.near&kings != 0)
	out[columnOneRun] = flag(run == n)
}
