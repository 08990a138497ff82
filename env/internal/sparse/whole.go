package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/internal/grade"
)

const (
	heights     = engine.King + 1 // of a foundation
	leftCounts  = 24              // the cards that the forecast leaves
	leftGrades  = 6               // the same; see leftGrade
	delayCounts = 12              // the cards that it delays
	talonLens   = 27              // the stock in fours, or the waste in twos
	emptyCounts = 8
	waitings    = 4 // see waitingGrade
)

var (
	leftGrade    = grade.Table(1, 2, 4, 7, 12)
	waitingGrade = grade.Table(1, 2, 4)
)

const suitHeightsSize = heights * heights

// suitHeights is the feature of a suit's foundations.
func suitHeights(high, low int) int {
	return suitHeightsAt + high*heights + low
}

const keySupplySize = ranks * upToThree * upToTwo * upToTwo * waitings

// keySupply is the feature of a key's supply of parents against the demand for them.
func keySupply(rank, parents, heads, onTop, waiting int) int {
	return keySupplyAt + (((rank*upToThree+parents)*upToTwo+heads)*upToTwo+onTop)*waitings + waiting
}

const leftOverSize = numPhases * leftGrades * leftGrades

// leftOver is the feature of all that the forecast leaves.
func leftOver(phase, stuck, stranded int) int {
	return leftOverAt + (phase*leftGrades+stuck)*leftGrades + stranded
}

// phase is 0 with a redeal left, then 1 while the stock is hidden, 2 while it is
// known, and 3 when it is gone.
func phase(v *engine.View) int {
	switch {
	case v.RedealsLeft() > 0:
		return 0
	case v.Hidden() > 0:
		return 1
	case v.StockLen() > 0:
		return 2
	}
	return 3
}

func (s *analysis) supply(out list) list {
	v := s.v
	for key := range s.keys.All() {
		parents, heads := bits.OnesCount64(s.slots[key]), int(s.heads[key])
		onTop, waiting := bits.OnesCount16(v.ParentPiles(key)), int(waitingGrade[s.waiting[key]])
		out = out.add(keySupply(key.Rank()-1, grade.Clip(parents, upToThree), grade.Clip(heads, upToTwo), grade.Clip(onTop, upToTwo), waiting))
		out.n -= grade.Bit(parents+heads == 0)
	}
	return out
}

func (s *scene) whole(out list, v *engine.View) list {
	for suit := range engine.Suit(engine.NumSuits) {
		out = out.add(suitHeights(v.Foundations(suit)))
	}
	p := int(s.phase)
	byPhase := func(at, n, size int) int { return at + p*size + grade.Clip(n, size) }
	out = out.add(byPhase(strandedAt, s.stranded, leftCounts))
	out = out.add(byPhase(stuckAt, s.stuck, leftCounts))
	out = out.add(byPhase(delayedAt, s.delayed, delayCounts))
	out = out.add(leftOver(p, int(leftGrade[uint8(s.stuck)]), int(leftGrade[uint8(s.stranded)])))
	out = out.add(byPhase(stockLenAt, (v.StockLen()+3)/4, talonLens))
	out = out.add(byPhase(wasteLenAt, (len(v.Waste())+1)/2, talonLens))
	out = out.add(byPhase(emptyPilesAt, int(s.empties), emptyCounts))
	if p == numPhases-1 && len(v.Waste()) == 0 && deadlock.Dead(v) {
		out = out.add(deadlockedAt)
	}
	if v.WasteTop() == engine.FaceDown {
		out = out.add(drawPendingAt + p)
	}
	return out
}
