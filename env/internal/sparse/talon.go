package sparse

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

var (
	// Of a card that is in the waste for good.
	wasteRank    = feature.Declare(ranks, numReaches, yesOrNo) // whether it is a parent of the card beneath
	wasteBlocks  = feature.Declare(feature.Blockings, efforts, feature.Roles, nearnesses)
	wasteOutcome = feature.Declare(feature.Leavings, feature.Blockings, urgencies)
	// Of a card that will be drawn, by whether it is in the stock or the waste.
	drawRank   = feature.Declare(yesOrNo, ranks, drawOutcomes, numReaches)
	drawBlocks = feature.Declare(yesOrNo, drawOutcomes, feature.Blockings, efforts, feature.Roles)
	// Of the waste's top two cards: whether a redeal is left, and which of them it is; and the empty piles.
	wasteTop = feature.Declare(yesOrNo, yesOrNo, numReaches, urgencies, upToTwo)
)

// talon describes the waste and the known stock.
func (s *analysis) talon(out list, cards []feature.Card) list {
	var under feature.Beneath // the cards that lie in the waste for good, or will
	prev := engine.NoCard
	for len(cards) > 0 && cards[0].Place < inRedeal {
		c := &cards[0]
		reach, blocks := s.reach(c.Card, allPiles), under.Of(c.Card).Blocks()
		out = out.add(placeOf(c))
		out = out.add(wasteRank.At3(c.Rank()-1, reach, bit.Of(s.v.Fits(prev, c.Card))))
		out = out.add(wasteBlocks.At4(blocks, int(c.Effort), c.Role(), int(nearGrade[uint8(reach)])))
		out = out.add(wasteOutcome.At3(int(c.Outcome), blocks, int(feature.UrgencyGrade[c.Distance()])))
		out = s.wasteTop(out, c, reach)
		s.stranded += bit.Of(c.Outcome == feature.Stays)
		under.Add(c, under.Of(c.Card))
		prev, cards = c.Card, cards[1:]
	}
	for i := range cards {
		c := &cards[i]
		reach, outcome, stocked := s.reach(c.Card, allPiles), int(c.Outcome), bit.Of(c.Place >= inStock)
		out = out.add(placeOf(c))
		out = out.add(drawRank.At4(stocked, c.Rank()-1, outcome, reach))
		out = out.add(drawBlocks.At5(stocked, outcome, under.Of(c.Card).Blocks(), int(c.Effort), c.Role()))
		if stocked == 0 {
			out = s.wasteTop(out, c, reach)
		}
		s.delayed += bit.Of(outcome == feature.Waits)
		if outcome == feature.Stays {
			under.Add(c, under.Of(c.Card))
			s.stranded++
		}
	}
	return out
}

func (s *analysis) wasteTop(out list, c *feature.Card, reach int) list {
	above := int(c.Site) - 1
	if above > 2 {
		return out
	}
	redeals, empties := bit.Of(c.Place >= inRedeal), feature.Clip(s.empties, upToTwo)
	return out.add(wasteTop.At5(redeals, above/2, reach, int(feature.UrgencyGrade[c.Distance()]), empties))
}

func (s *analysis) unseen(out list, cards []feature.Card) list {
	for i := range cards {
		c := &cards[i]
		out = out.add(placeOf(c) + int(nearGrade[uint8(s.reach(c.Card, allPiles))]))
	}
	return out
}
