package sparse

import (
	"github.com/patience/patience/internal/grade"
)

// A head is the first card of a run: it does not lie on a parent. These families leave out
// a pile's bottom card, which is in nobody's way.

const (
	depths     = 4 // of the top of a head's run; see reachGrade
	runLens    = 6 // see runGrade
	levels     = 3 // cards beneath the one that a head lies on, in twos
	lags       = 9 // a child's distance less its parent's, from leastLag
	leastLag   = -3
	headCounts = 6 // a pile's heads
)

var runGrade = grade.Table(2, 3, 4, 5, 9)

const headRankSize = ranks * numReaches * depths

// headRank is the feature of a head's rank.
func headRank(rank, reach, depth int) int {
	return headRankAt + (rank*numReaches+reach)*depths + depth
}

const headBlocksSize = grade.Blockings * numReaches * efforts * grade.Roles

// headBlocks is the feature of how a head blocks its suit.
func headBlocks(blocks, reach, effort, role int) int {
	return headBlocksAt + ((blocks*numReaches+reach)*efforts+effort)*grade.Roles + role
}

const headRunSize = runLens * upToThree * numReaches * yesOrNo

// headRun is the feature of a head's run.
func headRun(run, empties, reach, onTop int) int {
	return headRunAt + ((run*upToThree+empties)*numReaches+reach)*yesOrNo + onTop
}

const headUnderSize = urgencies * numReaches * numReaches * yesOrNo

// headUnder is the feature of the card on which a head lies.
func headUnder(underUrgency, underReach, reach, onTop int) int {
	return headUnderAt + ((underUrgency*numReaches+underReach)*numReaches+reach)*yesOrNo + onTop
}

const headUrgentSize = urgencies * distances * nearnesses * levels

// headUrgent is the feature of the most urgent card beneath a head.
func headUrgent(urgency, distance, near, level int) int {
	return headUrgentAt + ((urgency*distances+distance)*nearnesses+near)*levels + level
}

const headFateSize = numPhases * numLeavings * grade.Blockings * numReaches

// headFate is the feature of what the forecast makes of a head.
func headFate(phase, fate, blocks, reach int) int {
	return headFateAt + ((phase*numLeavings+fate)*grade.Blockings+blocks)*numReaches + reach
}

const childLagSize = lags * urgencies * nearnesses * grade.Blockings

// childLag is the feature of a card that lies on a parent.
func childLag(lag, parentUrgency, near, blocks int) int {
	return childLagAt + ((lag*urgencies+parentUrgency)*nearnesses+near)*grade.Blockings + blocks
}

const pileBaseSize = ranks * headCounts * nearnesses

// pileBase is the feature of a pile's bottom card.
func pileBase(rank, heads, near int) int {
	return pileBaseAt + (rank*headCounts+heads)*nearnesses + near
}

const pileTopSize = ranks * upToThree * upToTwo

// pileTop is the feature of a pile's top card, and of whether heads and the talon want it.
func pileTop(rank, heads, wanted int) int {
	return pileTopAt + (rank*upToThree+heads)*upToTwo + wanted
}

func (s *analysis) pile(out list, pile int, cards []standing) list {
	otherPiles := ^(uint64(firstPile) << pile)
	empties := grade.Clip(int(s.empties), upToThree)
	prev := &cards[0]
	prevReach := s.reach(prev.card, otherPiles)
	baseNear, heads := int(nearGrade[uint8(prevReach)]), 0
	out = out.add(prev.placeFeature())

	var under grade.Beneath
	urgent := uint8(distances) // the least distance below, farther copies aside
	for j := 1; j < len(cards); j++ {
		c := &cards[j]
		under, urgent = under.Add(prev.card, prev.role), min(urgent, prev.distance|prev.role&grade.Farther<<4)
		reach, blocks := s.reach(c.card, otherPiles), under.Blocks(c.card)
		near, prevUrgency := int(nearGrade[uint8(reach)]), int(urgencyGrade[prev.distance])
		out = out.add(c.placeFeature())
		if run := int(c.run); run == 0 {
			lag := grade.Clip(max(int(c.distance)-int(prev.distance)-leastLag, 0), lags)
			out = out.add(childLag(lag, prevUrgency, near, blocks))
		} else {
			heads++
			onTop, depth := grade.Bit(j+run == len(cards)), int(reachGrade[cards[j+run-1].cost])
			out = out.add(headRank(c.card.Rank()-1, reach, depth))
			out = out.add(headBlocks(blocks, reach, int(c.effort), int(c.role)))
			out = out.add(headUrgent(int(urgencyGrade[urgent]), int(c.distance), near, grade.Clip((j-1)>>1, levels)))
			out = out.add(headFate(int(s.phase), int(c.fate), blocks, reach))
			s.stuck += grade.Bit(c.fate == stays)
			if depth < depths-1 {
				out = out.add(headUnder(prevUrgency, prevReach, reach, onTop))
			}
			if run+onTop > 1 {
				out = out.add(headRun(int(runGrade[c.run]), empties, reach, onTop))
			}
		}
		prev, prevReach = c, reach
	}
	top := prev.card
	wanted := grade.Bit(s.heads[s.v.ChildKey(top)] > 0) + grade.Bit(s.waiting[s.v.ChildKey(top)] > 0)
	out = out.add(pileBase(cards[0].card.Rank()-1, grade.Clip(heads, headCounts), baseNear))
	return out.add(pileTop(top.Rank()-1, grade.Clip(heads, upToThree), wanted))
}
