package grouped

import (
	"github.com/patience/patience/engine"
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

// piles adds a group for each pile.
func (s *analysis) piles(out list) list {
	out, kind := out.begin()
	for i := range s.rules.NumPiles() {
		var start int
		out, start = out.begin()
		cover := int(coverGrade[s.covering[i]])
		if pile := s.cards[s.bottom[i]:s.bottom[i+1]]; len(pile) == 0 {
			out = out.add(pileCover.At2(cover, 0))
		} else {
			out = s.pile(out, pile, cover)
			if s.dug {
				out = s.dugPile(out, i, pile, cover)
			}
		}
		out.end(kind, start)
	}
	return out
}

var fixedTerms, outcomeTerms cardTerms

func init() {
	fixedTerms.tabulate(&fixedTerms.footing, func(g grades) feature.Quad {
		return feature.Pack(fixedRank.At3(g.rank, g.depth, g.reach), fixedRole.At4(g.role, g.distance, g.depth, g.nearness),
			fixedBlocks.At4(g.blocks, g.effort, g.role, g.linked), fixedUrgent.At3(g.rank, g.urgency, g.level))
	})
	outcomeTerms.tabulate(&outcomeTerms.footing, func(g grades) feature.Quad {
		return feature.Pack(fixedOutcome.At4(0, g.outcome, g.blocks, g.reach))
	})
}

func (s *analysis) fixedCards(out list, pile []feature.Card) list {
	var under feature.Beneath
	var urgent urgents
	for j := range pile {
		c, t := &pile[j], &fixedTerms
		cover := under.Of(c.Card)
		under.Add(c, cover)
		out = out.put(t.of(s, c, cover)+t.site[c.Site]+t.above[uint8(len(pile)-1-j)]+t.urgent[urgent.least()], 4)
		urgent = urgent.with(c)
		if t := &outcomeTerms; s.foreseen {
			phase := feature.Quad(fixedOutcome.At4(s.phase, 0, 0, 0) - fixedOutcome.At4(0, 0, 0, 0))
			out = out.put(phase+t.footing[s.footing[c.Key%engine.CardLimit]]+t.outcome[c.Outcome]+t.cover[cover], 1-linked(c.Site))
			s.stuck += bit.Of(c.Outcome|c.Site%2 == feature.Stays)
		}
	}
	return out
}

// pile describes a pile that has fixed cards.
func (s *analysis) pile(out list, pile []feature.Card, cover int) list {
	lowest, blockers := engine.King, 0
	for j := range pile {
		rank := pile[j].Rank()
		blockers, lowest = blockers+bit.Of(rank > lowest), min(lowest, rank)
	}
	top, second := &pile[len(pile)-1], 0
	if len(pile) > 1 {
		second = pile[len(pile)-2].Rank()
	}
	out = out.add(pileTop.At3(top.Rank()-1, second, bit.Of(s.reach(top) == parentReady)))
	out = out.add(pileCover.At2(cover, top.Rank()))
	out = out.add(pileBottom.At2(pile[0].Rank()-1, feature.Clip(len(pile)-1, pileHeights)))
	out = out.add(pileBlocks.At2(cover, feature.Clip(blockers, blockerCounts)))
	return s.fixedCards(out, pile)
}
