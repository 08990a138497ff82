package grouped

import (
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

const (
	depths        = 6  // cards above a card; see depthGrade
	levels        = 3  // cards beneath a card, in twos
	pileHeights   = 10 // a pile's fixed cards, less one
	blockerCounts = 6  // a pile's cards that are above one of a lower rank
)

var depthGrade = feature.Grades(1, 2, 3, 4, 6)

var (
	// Of a fixed card.
	fixedRank    = feature.Declare(ranks, depths, reaches)
	fixedRole    = feature.Declare(feature.Roles, distances, depths, nearnesses)
	fixedBlocks  = feature.Declare(feature.Blockings, efforts, feature.Roles, yesOrNo) // whether it lies on a parent
	fixedUrgent  = feature.Declare(ranks, urgencies, levels)                           // of the most urgent card beneath
	fixedOutcome = feature.Declare(feature.Phases, feature.Leavings, feature.Blockings, reaches)
	// Of a pile.
	pileTop    = feature.Declare(ranks, ranksOrNone, yesOrNo) // its top two cards, and whether the first has a parent
	pileCover  = feature.Declare(covers, ranksOrNone)
	pileBottom = feature.Declare(ranks, pileHeights)
	pileBlocks = feature.Declare(covers, blockerCounts)
)

var (
	fixedTerms = terms(func(g grades) feature.Quad {
		return feature.Pack(fixedRank.At3(g.rank, g.depth, g.reach), fixedRole.At4(g.role, g.distance, g.depth, g.nearness),
			fixedBlocks.At4(g.blocks, g.effort, g.role, g.linked), fixedUrgent.At3(g.rank, g.urgency, g.level))
	})
	// outcomeTerms has a feature for each phase.
	outcomeTerms = terms(func(g grades) feature.Quad {
		in := func(phase int) int { return fixedOutcome.At4(phase, g.outcome, g.blocks, g.reach) }
		return feature.Pack(in(feature.FirstPass), in(feature.BlindPass), in(feature.KnownPass), in(feature.StockEmpty))
	})
)

// pileQuad describes a pile that has no cover, and whose top card has no parent ready.
func pileQuad(top, second, bottom, beneath, blockers int) feature.Quad {
	return feature.Pack(pileTop.At3(top-1, second, 0), pileCover.At2(0, top),
		pileBottom.At2(bottom-1, feature.Clip(beneath, pileHeights)), pileBlocks.At2(0, feature.Clip(blockers, blockerCounts)))
}

// What a parent and each grade of cover add to that.
const (
	readyTerm feature.Quad = 1
	coverTerm feature.Quad = ranksOrNone<<16 | blockerCounts<<48
)

// piles adds a group for each pile.
func (s *analysis) piles(at cursor) cursor {
	at = s.add(at, s.root.NumPiles())
	for i := range s.root.NumPiles() {
		start, cover, bottom, top := at, coverGrade[s.covering[i]], s.bottom[i], s.top[i]
		if top < bottom {
			at = s.end(start, s.add(at+1, pileCover.At2(int(cover), 0)))
			continue
		}
		ready := s.footing[s.key[top]]/reachUnit == parentReady
		at = s.put(at+1, s.asTop[top]+bit.If(ready, readyTerm)+feature.Quad(cover)*coverTerm, 4)
		at = s.fixedCards(at, fixedTerms, uint(bottom), uint(top))
		if s.foreseen {
			at = s.outcomes(at, outcomeTerms, uint(bottom), uint(top))
		}
		if s.dug {
			at = s.dugPile(at, i, int(cover))
		}
		s.end(start, at)
	}
	return at
}

func (s *analysis) fixedCards(at cursor, t *cardTerms, bottom, top uint) cursor {
	urgent := t.urgent[noneBeneath]
	for i := bottom; i <= top && i < 256; i++ {
		standing := s.Standing[i]
		at = s.put(at, s.asCard[i]+urgent+t.standing[standing]+t.footing[s.footing[s.key[i]]]+t.effort[s.Effort[i]]+
			t.cover[s.covers[i]]+t.above[uint8(top-i)], 4)
		urgent = min(urgent, t.urgent[standing])
	}
	return at
}

// outcomes adds that of each card that lies on no parent.
func (s *analysis) outcomes(at cursor, t *cardTerms, bottom, top uint) cursor {
	phase := 16 * uint(s.phase) % 64
	for i := bottom; i <= top && i < 256; i++ {
		q := t.standing[0] + t.footing[s.footing[s.key[i]]] + t.outcome[s.Outcome[i]] + t.cover[s.covers[i]]
		at = s.add(at, int(q>>phase)) - cursor(linked(s.site[i]))
	}
	return at
}
