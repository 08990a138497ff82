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

// talon describes the waste and the known stock, which begin at an index.
func (s *analysis) talon(out list, i uint8) list {
	for top := i + uint8(len(s.waste)); top > i && s.cost[top-1] <= 2; top-- {
		c, redeals := s.Card[top-1], bit.Of(s.Place[top-1] >= inRedeal)
		out = out.add(wasteTop.At5(redeals, int(s.cost[top-1]/2), s.reach(c, allPiles),
			int(feature.UrgencyGrade[s.Standing[top-1].Distance()]), feature.Clip(s.empties, upToTwo)))
	}
	var under feature.Beneath // the cards that lie in the waste for good, or will
	for prev := engine.NoCard; i < s.seen && s.Place[i] < inRedeal; i++ {
		c, standing := s.Card[i], s.Standing[i]
		reach, blocks := s.reach(c, allPiles), under.Add(c, standing).Blocks()
		out = out.add(wasteRank.At3(c.Rank()-1, reach, bit.Of(s.v.Fits(prev, c))))
		out = out.add(wasteBlocks.At4(blocks, int(s.Effort[i]), standing.Role(), int(nearGrade[uint8(reach)])))
		out = out.add(wasteOutcome.At3(int(s.Outcome[i]), blocks, int(feature.UrgencyGrade[standing.Distance()])))
		s.stranded += bit.Of(s.Outcome[i] == feature.Stays)
		prev = c
	}
	for ; i < s.seen; i++ {
		c, standing := s.Card[i], s.Standing[i]
		outcome, stocked := int(s.Outcome[i]), bit.Of(s.Place[i] >= inStock)
		out = out.add(drawRank.At4(stocked, c.Rank()-1, outcome, s.reach(c, allPiles)))
		out = out.add(drawBlocks.At5(stocked, outcome, under.Of(c).Blocks(), int(s.Effort[i]), standing.Role()))
		s.delayed += bit.Of(outcome == feature.Waits)
		if outcome == feature.Stays {
			under.Add(c, standing)
			s.stranded++
		}
	}
	return out
}
