package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

const (
	heights     = engine.King + 1 // of a foundation
	leftCounts  = 24              // the cards that the forecast leaves
	leftGrades  = 6               // the same; see feature.LeftGrade
	delayCounts = 12              // the cards that it delays
	talonLens   = 27              // the stock in fours, or the waste in twos
	emptyCounts = 8
	waitings    = 4 // see waitingGrade
)

var waitingGrade = feature.Grades(1, 2, 4)

var (
	suitHeights = feature.Declare(heights, heights)
	// Of a key: its free parents, its heads, the parents on top, and its cards in the talon.
	keySupply = feature.Declare(ranks, upToThree, upToTwo, upToTwo, waitings)
	// Of the position.
	numStranded = feature.Declare(feature.Phases, leftCounts)
	numStuck    = feature.Declare(feature.Phases, leftCounts)
	numDelayed  = feature.Declare(feature.Phases, delayCounts)
	leftOver    = feature.Declare(feature.Phases, leftGrades, leftGrades) // the stuck and the stranded together
	stockLen    = feature.Declare(feature.Phases, talonLens)
	wasteLen    = feature.Declare(feature.Phases, talonLens)
	emptyPiles  = feature.Declare(feature.Phases, emptyCounts)
	drawPending = feature.Declare(feature.Phases)
	deadlocked  = feature.Declare()
)

// supply describes each key that has a parent or a head in the tableau.
func (s *analysis) supply(out list) list {
	v := s.v
	for key := range v.Keys(v.Remaining()).All() {
		parents, heads := bits.OnesCount64(s.slots[key]), int(s.heads[key])
		onTop, waiting := bits.OnesCount16(v.ParentPiles(key)), int(waitingGrade[s.waiting[key]])
		out = out.add(keySupply.At5(key.Rank()-1, feature.Clip(parents, upToThree), feature.Clip(heads, upToTwo), feature.Clip(onTop, upToTwo), waiting))
		out.n -= bit.Of(parents+heads == 0) // taking it back is quicker than a branch
	}
	return out
}

func (s *analysis) whole(out list) list {
	v := s.v
	for suit := range engine.Suit(engine.NumSuits) {
		out = out.add(suitHeights.At2(v.Foundations(suit)))
	}
	out = out.add(numStranded.At2(s.phase, feature.Clip(s.stranded, leftCounts)))
	out = out.add(numStuck.At2(s.phase, feature.Clip(s.stuck, leftCounts)))
	out = out.add(numDelayed.At2(s.phase, feature.Clip(s.delayed, delayCounts)))
	out = out.add(leftOver.At3(s.phase, int(feature.LeftGrade[uint8(s.stuck)]), int(feature.LeftGrade[uint8(s.stranded)])))
	out = out.add(stockLen.At2(s.phase, feature.Clip((v.StockLen()+3)/4, talonLens)))
	out = out.add(wasteLen.At2(s.phase, feature.Clip((len(v.Waste())+1)/2, talonLens)))
	out = out.add(emptyPiles.At2(s.phase, feature.Clip(s.empties, emptyCounts)))
	if s.phase == feature.StockEmpty && len(v.Waste()) == 0 && deadlock.Dead(v) {
		out = out.add(deadlocked.At1(0))
	}
	if v.WasteTop() == engine.FaceDown {
		out = out.add(drawPending.At1(s.phase))
	}
	return out
}
