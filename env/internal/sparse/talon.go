package sparse

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

const wasteRankSize = ranks * numReaches * yesOrNo

// wasteRank is the feature of a card that is in the waste for good.
func wasteRank(rank, reach, onChild int) int {
	return wasteRankAt + (rank*numReaches+reach)*yesOrNo + onChild
}

const wasteBlocksSize = grade.Blockings * efforts * grade.Roles * nearnesses

// wasteBlocks is the feature of how such a card blocks its suit.
func wasteBlocks(blocks, effort, role, near int) int {
	return wasteBlocksAt + ((blocks*efforts+effort)*grade.Roles+role)*nearnesses + near
}

const wasteFateSize = numLeavings * grade.Blockings * urgencies

// wasteFate is the feature of what the forecast makes of such a card.
func wasteFate(fate, blocks, urgency int) int {
	return wasteFateAt + (fate*grade.Blockings+blocks)*urgencies + urgency
}

const drawRankSize = yesOrNo * ranks * numFates * numReaches

// drawRank is the feature of a card that will be drawn, from the stock or after a redeal.
func drawRank(stocked, rank, fate, reach int) int {
	return drawRankAt + ((stocked*ranks+rank)*numFates+fate)*numReaches + reach
}

const drawBlocksSize = yesOrNo * numFates * grade.Blockings * efforts * grade.Roles

// drawBlocks is the feature of how such a card would block its suit.
func drawBlocks(stocked, fate, blocks, effort, role int) int {
	return drawBlocksAt + (((stocked*numFates+fate)*grade.Blockings+blocks)*efforts+effort)*grade.Roles + role
}

const wasteTopSize = yesOrNo * yesOrNo * numReaches * urgencies * upToTwo

// wasteTop is the feature of the waste's top two cards.
func wasteTop(redeals, second, reach, urgency, empties int) int {
	return wasteTopAt + (((redeals*yesOrNo+second)*numReaches+reach)*urgencies+urgency)*upToTwo + empties
}

// talon describes the waste and the known stock.
func (s *analysis) talon(out list, cards []standing) list {
	var under grade.Beneath // the cards that lie in the waste for good, or will
	prev := engine.NoCard
	for len(cards) > 0 && cards[0].place < inRedeal {
		c := &cards[0]
		reach, blocks := s.reach(c.card, allPiles), under.Blocks(c.card)
		out = out.add(c.placeFeature())
		out = out.add(wasteRank(c.card.Rank()-1, reach, grade.Bit(s.v.Fits(prev, c.card))))
		out = out.add(wasteBlocks(blocks, int(c.effort), int(c.role), int(nearGrade[uint8(reach)])))
		out = out.add(wasteFate(int(c.fate), blocks, int(urgencyGrade[c.distance])))
		out = s.wasteTop(out, c, reach)
		s.stranded += grade.Bit(c.fate == stays)
		under, prev, cards = under.Add(c.card, c.role), c.card, cards[1:]
	}
	for i := range cards {
		c := &cards[i]
		reach, fate, stocked := s.reach(c.card, allPiles), int(c.fate), grade.Bit(c.place >= inStock)
		out = out.add(c.placeFeature())
		out = out.add(drawRank(stocked, c.card.Rank()-1, fate, reach))
		out = out.add(drawBlocks(stocked, fate, under.Blocks(c.card), int(c.effort), int(c.role)))
		if stocked == 0 {
			out = s.wasteTop(out, c, reach)
		}
		s.delayed += grade.Bit(fate == waits)
		if fate == stays {
			under = under.Add(c.card, c.role)
			s.stranded++
		}
	}
	return out
}

func (s *analysis) wasteTop(out list, c *standing, reach int) list {
	if c.cost > 2 {
		return out
	}
	redeals, empties := grade.Bit(c.place >= inRedeal), grade.Clip(int(s.empties), upToTwo)
	return out.add(wasteTop(redeals, int(c.cost)/2, reach, int(urgencyGrade[c.distance]), empties))
}

func (s *analysis) unseen(out list, cards []standing) list {
	for i := range cards {
		c := &cards[i]
		out = out.add(c.placeFeature() + int(nearGrade[uint8(s.reach(c.card, allPiles))]))
	}
	return out
}
