package grouped

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

const (
	balances  = 6 // spare parents, from a lack of one to four
	keyCounts = 9 // all the cards that share a key, or none
)

// Of a key, each by its rank.
var (
	keySpare  = feature.Declare(ranks, balances, upToFour, yesOrNo)     // loose cards, and whether their children have a spare parent
	keyTop    = feature.Declare(ranks, upToThree, upToThree, upToTwo)   // spare parents, cards on top, and parents second
	keyNear   = feature.Declare(ranks, upToFour, upToFour)              // cards and parents near the top
	keyTotals = feature.Declare(ranks, keyCounts, keyCounts)            // cards that need a parent, and parents to be had
	keyTalon  = feature.Declare(ranks, upToThree, upToThree, upToThree) // cards in the waste, and cards and parents in the stock
)

// keys adds a group for each key, unless a key is a single card, of which its suit's group says enough.
func (s *analysis) keys(out list) list {
	out, kind := out.begin()
	if s.rules.Keys(engine.Aces) == engine.Aces {
		return out
	}
	spares, talon := s.p.Spare(), s.phase != feature.StockEmpty || len(s.p.Waste()) > 0
	for keys := s.allKeys(); keys != 0; keys &= keys - 1 {
		var start int
		out, start = out.begin()
		key := keys.First()
		rank, spare := key.Rank()-1, int(spares[key])
		children, parents := s.byKey[key].children, s.byKey[key].parents
		nearChildren, nearParents := children.in(onTop)+children.in(second)+children.in(near), parents.in(second)+parents.in(near)
		out = out.add(keySpare.At4(rank, feature.Clip(max(spare+1, 0), balances),
			feature.Clip(children.in(isLoose), upToFour), bit.Of(spares[s.rules.ChildKey(key)] > 0)))
		spare = max(spare, 0)
		out = out.add(keyTop.At4(rank, feature.Clip(spare, upToThree),
			feature.Clip(children.in(onTop), upToThree), feature.Clip(parents.in(second), upToTwo)))
		out = out.add(keyNear.At3(rank, feature.Clip(nearChildren, upToFour), feature.Clip(spare+nearParents, upToFour)))
		out = out.add(keyTotals.At3(rank, nearChildren+children.in(deep)+children.in(inWasteZone),
			spare+nearParents+parents.in(deep)+parents.in(inWasteZone)))
		if s.dug {
			out = s.dugKey(out, key, spare)
		}
		if talon {
			out = out.add(keyTalon.At4(rank, feature.Clip(children.in(inWasteZone), upToThree),
				feature.Clip(children.in(toCome), upToThree), feature.Clip(parents.in(toCome), upToThree)))
		}
		out.end(kind, start)
	}
	return out
}
