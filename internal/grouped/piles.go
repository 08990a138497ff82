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
func (s *analysis) piles(at cursor) cursor {
	at = s.add(at, s.rules.NumPiles())
	for i := range s.rules.NumPiles() {
		start, cover := at, int(coverGrade[s.covering[i]])
		if from, to := s.bottom[i], s.bottom[i+1]; from == to {
			at = s.add(at+1, pileCover.At2(cover, 0))
		} else {
			at = s.pile(s.layCards(at+1, &fixedTerms, from, to, 4), from, to, cover)
			if s.foreseen {
				at = s.pileOutcomes(at, &outcomeTerms, from, to)
			}
			if s.dug {
				at = s.dugPile(at, i, cover)
			}
		}
		s.end(start, at)
	}
	return at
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

// pileOutcomes adds the outcome of each card that lies on no parent.
func (s *analysis) pileOutcomes(at cursor, t *cardTerms, from, to uint8) cursor {
	phase, stuck := feature.Quad(fixedOutcome.At4(s.phase, 0, 0, 0)-fixedOutcome.At4(0, 0, 0, 0)), 0
	for i := uint(from); i < uint(to); i++ {
		at = s.put(at, phase+t.footing[s.footing[s.keys.of[s.Card[i]]]]+t.outcome[s.Outcome[i]]+t.cover[s.covers[i]], 1-linked(s.site[i]))
		stuck += bit.Of(s.Outcome[i]|s.site[i]%2 == feature.Stays)
	}
	s.stuck += stuck
	return at
}

// pile describes as a whole a pile that has fixed cards.
func (s *analysis) pile(at cursor, from, to uint8, cover int) cursor {
	lowest, blockers, king := engine.King, 0, uint(from)
	for i := uint(from); i < uint(to); i++ {
		rank := s.Card[i].Rank()
		blockers, lowest = blockers+bit.Of(rank > lowest), min(lowest, rank)
		if rank == engine.King {
			king = i
		}
	}
	s.topKing = uint8(king)
	top, second := s.Card[to-1].Rank(), bit.If(to-from > 1, s.Card[to-2]).Rank()
	at = s.add(at, pileTop.At3(top-1, second, bit.Of(s.reach(to-1) == parentReady)))
	at = s.add(at, pileCover.At2(cover, top))
	at = s.add(at, pileBottom.At2(s.Card[from].Rank()-1, feature.Clip(int(to-from)-1, pileHeights)))
	return s.add(at, pileBlocks.At2(cover, feature.Clip(blockers, blockerCounts)))
}
