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

// keyGrades are what a key's features are made of. The cards are those of the key, and the parents theirs.
type keyGrades struct {
	rank, balance, childSpare                int
	top, near, all, inWaste, toCome, loose   int
	second, nearParents, parents, parentsDue int
}

// keyTerms has a table for each of the grades. Those after the first line are of the talon's feature.
type keyTerms struct {
	rank, balance, childSpare, top, near, all, loose, second, nearParents, parents feature.Terms
	talonRank, inWaste, toCome, parentsDue                                         feature.Terms
}

var ofKeys = func() *keyTerms {
	_, t, clip := count, new(keyTerms), feature.Clip // to name count has the families numbered first
	quad := func(g keyGrades) feature.Quad {
		return feature.Pack(keySpare.At4(g.rank, clip(g.balance, balances), clip(g.loose, upToFour), g.childSpare),
			keyTop.At4(g.rank, clip(max(g.balance-1, 0), upToThree), clip(g.top, upToThree), clip(g.second, upToTwo)),
			keyNear.At3(g.rank, clip(g.near, upToFour), clip(g.nearParents, upToFour)), keyTotals.At3(g.rank, g.all, g.parents))
	}
	talon := func(g keyGrades) feature.Quad {
		return feature.Pack(keyTalon.At4(g.rank, clip(g.inWaste, upToThree), clip(g.toCome, upToThree), clip(g.parentsDue, upToThree)))
	}
	feature.Tabulate(&t.rank, quad, func(v int) keyGrades { return keyGrades{rank: v} })
	feature.Tabulate(&t.balance, quad, func(v int) keyGrades { return keyGrades{balance: max(int(int8(v))+1, 0)} })
	feature.Tabulate(&t.childSpare, quad, func(v int) keyGrades { return keyGrades{childSpare: bit.Of(int8(v) > 0)} })
	feature.Tabulate(&t.top, quad, func(v int) keyGrades { return keyGrades{top: v} })
	feature.Tabulate(&t.near, quad, func(v int) keyGrades { return keyGrades{near: v} })
	feature.Tabulate(&t.all, quad, func(v int) keyGrades { return keyGrades{all: v} })
	feature.Tabulate(&t.loose, quad, func(v int) keyGrades { return keyGrades{loose: v} })
	feature.Tabulate(&t.second, quad, func(v int) keyGrades { return keyGrades{second: v} })
	feature.Tabulate(&t.nearParents, quad, func(v int) keyGrades { return keyGrades{nearParents: v} })
	feature.Tabulate(&t.parents, quad, func(v int) keyGrades { return keyGrades{parents: v} })
	feature.Tabulate(&t.talonRank, talon, func(v int) keyGrades { return keyGrades{rank: v} })
	feature.Tabulate(&t.inWaste, talon, func(v int) keyGrades { return keyGrades{inWaste: v} })
	feature.Tabulate(&t.toCome, talon, func(v int) keyGrades { return keyGrades{toCome: v} })
	feature.Tabulate(&t.parentsDue, talon, func(v int) keyGrades { return keyGrades{parentsDue: v} })
	t.rank.Include(quad(keyGrades{}))
	t.talonRank.Include(talon(keyGrades{}))
	return t
}()

// keys adds a group for each key that has a card left, unless a key is a single card, of which its suit's group says enough.
func (s *analysis) keys(at cursor, t *keyTerms) cursor {
	kind, groups := at, 0
	if at++; s.rules.aces == engine.Aces {
		return s.add(kind, 0)
	}
	spare, talon := s.p.Spare(), bit.Of(s.phase != feature.StockEmpty || len(s.p.Waste()) > 0)
	for _, key := range s.rules.keys {
		key %= engine.CardLimit
		start, rank, cards, parents := at, uint8(key.Rank()-1), s.byKey[key], s.parents[key]
		if cards == 0 {
			continue
		}
		at = s.put(at+1, t.rank[rank]+t.balance[uint8(spare[key])]+t.childSpare[uint8(spare[s.rules.child[key]%engine.CardLimit])]+
			t.top[cards.in(onTop)]+t.near[cards.upTo().in(near)]+t.all[cards.upTo().in(inWasteZone)]+t.loose[cards.in(isLoose)]+
			t.second[parents.in(second)]+t.nearParents[parents.upTo().in(near)]+t.parents[parents.upTo().in(inWasteZone)], 4)
		if s.dug {
			at = s.dugKey(at, key, int(parents.in(onTop)))
		} else {
			at = s.put(at, t.talonRank[rank]+t.inWaste[cards.in(inWasteZone)]+t.toCome[cards.in(toCome)]+t.parentsDue[parents.in(toCome)], talon)
		}
		s.end(start, at)
		groups++
	}
	s.add(kind, groups)
	return at
}
