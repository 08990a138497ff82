package sparse

import (
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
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

var runGrade = feature.Grades(2, 3, 4, 5, 9)

var (
	// Of a head.
	headRank    = feature.Declare(ranks, numReaches, depths)
	headBlocks  = feature.Declare(feature.Blockings, numReaches, efforts, feature.Roles)
	headRun     = feature.Declare(runLens, upToThree, numReaches, yesOrNo)    // the empty piles, and whether the run is on top
	headUnder   = feature.Declare(urgencies, numReaches, numReaches, yesOrNo) // of the card that it lies on; its own reach, and the same
	headUrgent  = feature.Declare(urgencies, distances, nearnesses, levels)   // of the most urgent card beneath; its own distance and reach
	headOutcome = feature.Declare(feature.Phases, feature.Leavings, feature.Blockings, numReaches)
	// Of a card that lies on a parent, with that one's urgency.
	childLag = feature.Declare(lags, urgencies, nearnesses, feature.Blockings)
	// Of a pile.
	pileBase = feature.Declare(ranks, headCounts, nearnesses) // its bottom card
	pileTop  = feature.Declare(ranks, upToThree, upToTwo)     // its top card, its heads, and whether heads and the talon want that card
)

// pile describes the cards of a pile, which lie from one index up to another.
func (s *analysis) pile(out list, pile int, from, to uint8) list {
	otherPiles := ^(uint64(firstPile) << pile)
	empties := feature.Clip(s.empties, upToThree)
	prevReach := s.reach(s.Card[from], otherPiles)
	baseNear, heads := int(nearGrade[uint8(prevReach)]), 0

	var under feature.Beneath
	under.Add(s.Card[from], s.Standing[from])
	urgent := uint8(distances) // the least distance below, farther copies aside
	for i := from + 1; i < to; i++ {
		c, standing, prev := s.Card[i], s.Standing[i], s.Standing[i-1]
		urgent = min(urgent, prev.Urgency())
		reach, blocks := s.reach(c, otherPiles), under.Add(c, standing).Blocks()
		near, prevUrgency := int(nearGrade[uint8(reach)]), int(feature.UrgencyGrade[prev.Distance()])
		if run := s.runs[i]; run == 0 {
			lag := feature.Clip(max(standing.Distance()-prev.Distance()-leastLag, 0), lags)
			out = out.add(childLag.At4(lag, prevUrgency, near, blocks))
		} else {
			heads++
			onTop, depth := bit.Of(i+run == to), int(reachGrade[s.cost[i+run-1]])
			out = out.add(headRank.At3(c.Rank()-1, reach, depth))
			out = out.add(headBlocks.At4(blocks, reach, int(s.Effort[i]), standing.Role()))
			out = out.add(headUrgent.At4(int(feature.UrgencyGrade[urgent]), standing.Distance(), near, feature.Clip(int(i-from-1)>>1, levels)))
			out = out.add(headOutcome.At4(s.phase, int(s.Outcome[i]), blocks, reach))
			s.stuck += bit.Of(s.Outcome[i] == feature.Stays)
			if depth < depths-1 {
				out = out.add(headUnder.At4(prevUrgency, prevReach, reach, onTop))
			}
			if int(run)+onTop > 1 {
				out = out.add(headRun.At4(int(runGrade[run]), empties, reach, onTop))
			}
		}
		prevReach = reach
	}
	top := s.Card[to-1]
	wanted := bit.Of(s.heads[s.v.ChildKey(top)] > 0) + bit.Of(s.waiting[s.v.ChildKey(top)] > 0)
	out = out.add(pileBase.At3(s.Card[from].Rank()-1, feature.Clip(heads, headCounts), baseNear))
	return out.add(pileTop.At3(top.Rank()-1, feature.Clip(heads, upToThree), wanted))
}
