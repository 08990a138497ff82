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

func (s *analysis) pile(out list, pile []feature.Card, cover int) list {
	var under feature.Beneath
	beneath := &feature.Card{}
	urgent, lowestRank, blockers := uint8(distances), engine.King, 0
	for j := range pile {
		c := &pile[j]
		rank, depth, reach := c.Rank()-1, int(depthGrade[uint8(len(pile)-1-j)]), s.reach(c)
		out = out.add(fixedRank.At3(rank, depth, reach))
		out = out.add(fixedRole.At4(int(c.Role), int(c.Distance), depth, nearness[reach%8]))
		blocks, linked := under.Blocks(c.Card), beneath.ChildKey == c.Key
		out = out.add(fixedBlocks.At4(blocks, int(c.Effort), int(c.Role), bit.Of(linked)))
		out = out.add(fixedUrgent.At3(rank, int(feature.UrgencyGrade[urgent]), feature.Clip(j>>1, levels)))
		if s.foreseen && !linked {
			out = out.add(fixedOutcome.At4(s.phase, int(c.Outcome), blocks, reach))
			s.stuck += bit.Of(c.Outcome == feature.Stays)
		}
		if j == len(pile)-1 {
			out = out.add(pileTop.At3(rank, beneath.Rank(), bit.Of(reach == parentReady)))
			out = out.add(pileCover.At2(cover, rank+1))
		}
		blockers, lowestRank = blockers+bit.Of(rank > lowestRank), min(lowestRank, rank)
		under, urgent, beneath = under.Add(c), min(urgent, c.Urgency()), c
	}
	out = out.add(pileBottom.At2(pile[0].Rank()-1, feature.Clip(len(pile)-1, pileHeights)))
	return out.add(pileBlocks.At2(cover, feature.Clip(blockers, blockerCounts)))
}
