package features

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

const (
	depths        = 6  // cards above a card; see depthGrade
	levels        = 3  // cards beneath a card, in twos
	pileHeights   = 10 // a pile's fixed cards, less one
	blockerCounts = 6  // a pile's cards that are above one of a lower rank
)

var depthGrade = grade.Table(1, 2, 3, 4, 6)

var (
	// Of a fixed card.
	fixedRank   = declare(ranks, depths, reaches)
	fixedRole   = declare(grade.Roles, distances, depths, nearnesses)
	fixedBlocks = declare(grade.Blockings, efforts, grade.Roles, yesOrNo) // whether it lies on a parent
	fixedUrgent = declare(ranks, urgencies, levels)                       // of the most urgent card beneath
	fixedFate   = declare(phases, leavings, grade.Blockings, reaches)
	// Of a pile.
	pileTop    = declare(ranks, ranksOrNone, yesOrNo) // its top two cards, and whether the first has a parent
	pileCover  = declare(covers, ranksOrNone)
	pileBottom = declare(ranks, pileHeights)
	pileBlocks = declare(covers, blockerCounts)
)

// piles adds a group for each pile.
func (s *analysis) piles(out list) list {
	out, kind := out.begin()
	for i := range s.rules.NumPiles() {
		var start int
		out, start = out.begin()
		cover := int(coverGrade[s.covering[i]])
		if pile := s.cards[s.bottom[i]:s.bottom[i+1]]; len(pile) == 0 {
			out = out.add(pileCover.at2(cover, 0))
		} else {
			if out = s.pile(out, pile, cover); s.dug {
				out = s.dugPile(out, i, pile, cover)
			}
		}
		out.end(kind, start)
	}
	return out
}

func (s *analysis) pile(out list, pile []standing, cover int) list {
	var under grade.Beneath
	beneath := &standing{}
	urgent, lowestRank, blockers := uint8(distances), engine.King, 0
	for j := range pile {
		c := &pile[j]
		rank, depth, reach := c.card.Rank()-1, int(depthGrade[uint8(len(pile)-1-j)]), s.reach(c)
		out = out.add(fixedRank.at3(rank, depth, reach))
		out = out.add(fixedRole.at4(int(c.role), int(c.distance), depth, nearness[reach%8]))
		blocks, linked := under.Blocks(c.card), beneath.childKey == c.key
		out = out.add(fixedBlocks.at4(blocks, int(c.effort), int(c.role), grade.Bit(linked)))
		out = out.add(fixedUrgent.at3(rank, int(urgencyGrade[urgent]), grade.Clip(j>>1, levels)))
		if s.foreseen && !linked {
			out = out.add(fixedFate.at4(s.phase, int(c.fate), blocks, reach))
			s.stuck += grade.Bit(c.fate == stays)
		}
		if j == len(pile)-1 {
			out = out.add(pileTop.at3(rank, beneath.card.Rank(), grade.Bit(reach == parentReady)))
			out = out.add(pileCover.at2(cover, rank+1))
		}
		blockers, lowestRank = blockers+grade.Bit(rank > lowestRank), min(lowestRank, rank)
		under, urgent, beneath = under.Add(c.card, c.role), min(urgent, c.urgency()), c
	}
	out = out.add(pileBottom.at2(pile[0].card.Rank()-1, grade.Clip(len(pile)-1, pileHeights)))
	return out.add(pileBlocks.at2(cover, grade.Clip(blockers, blockerCounts)))
}
