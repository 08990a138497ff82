// Package sparse describes a position by the features that the value network reads.
package sparse

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// Version rises whenever [Features] would describe a position otherwise.
const Version = 1

// MaxFeatures bounds the number of features that are active at once.
const MaxFeatures = 1024

// The dimensions that families in several files have.
const (
	ranks      = engine.King // a card's rank, less one
	distances  = engine.King // see standing.distance
	efforts    = 8           // see effortGrade
	urgencies  = 6           // see urgencyGrade
	nearnesses = 3           // see nearGrade
	numPhases  = 4           // see phase
	yesOrNo    = 2
	// A count that goes up to two or three, and stays there.
	upToTwo, upToThree = 3, 4
)

// A family of features is a table, with a dimension for each quantity that it combines. Its size
// and the function that indexes it stand beside the code that fills it. These are the
// indices at which the families begin; their order fixes each feature's row in a model.
const (
	cardPlaceAt   = 0
	headRankAt    = cardPlaceAt + cardPlaceSize
	headBlocksAt  = headRankAt + headRankSize
	headRunAt     = headBlocksAt + headBlocksSize
	headUnderAt   = headRunAt + headRunSize
	headUrgentAt  = headUnderAt + headUnderSize
	headFateAt    = headUrgentAt + headUrgentSize
	childLagAt    = headFateAt + headFateSize
	pileBaseAt    = childLagAt + childLagSize
	pileTopAt     = pileBaseAt + pileBaseSize
	wasteRankAt   = pileTopAt + pileTopSize
	wasteBlocksAt = wasteRankAt + wasteRankSize
	wasteFateAt   = wasteBlocksAt + wasteBlocksSize
	drawRankAt    = wasteFateAt + wasteFateSize
	drawBlocksAt  = drawRankAt + drawRankSize
	strandedAt    = drawBlocksAt + drawBlocksSize
	stuckAt       = strandedAt + numPhases*leftCounts
	delayedAt     = stuckAt + numPhases*leftCounts
	leftOverAt    = delayedAt + numPhases*delayCounts
	wasteTopAt    = leftOverAt + leftOverSize
	keySupplyAt   = wasteTopAt + wasteTopSize
	suitHeightsAt = keySupplyAt + keySupplySize
	stockLenAt    = suitHeightsAt + suitHeightsSize
	wasteLenAt    = stockLenAt + numPhases*talonLens
	emptyPilesAt  = wasteLenAt + numPhases*talonLens
	drawPendingAt = emptyPilesAt + numPhases*emptyCounts
	deadlockedAt  = drawPendingAt + numPhases

	// NumFeatures is the number of distinct features.
	NumFeatures = deadlockedAt + 1
)

var (
	urgencyGrade = grade.Table(1, 2, 3, 5, 8)
	// nearGrade coarsens a reach: a parent on top, one that may come, or none.
	nearGrade = grade.Table(1, noParent)
)

// Features appends to dst the features of a position: indices below [NumFeatures],
// of which one may occur several times. It allocates if dst has no room for
// [MaxFeatures] more.
func Features(dst []uint16, v *engine.View) []uint16 {
	dst = slices.Grow(dst, MaxFeatures)
	out := list{(*[MaxFeatures]uint16)(dst[len(dst) : len(dst)+MaxFeatures]), 0}
	var s analysis
	s.take(v)
	index := 0
	for i := range v.NumPiles() {
		if height := len(v.Pile(i)); height > 0 {
			out = s.pile(out, i, s.cards[index:index+height])
			index += height
		}
	}
	out = s.talon(out, s.cards[index:s.seen])
	out = s.unseen(out, s.cards[s.seen:s.n])
	out = s.whole(out)
	return dst[:len(dst)+out.n]
}

// A list is passed by value, so that it stays in registers.
type list struct {
	features *[MaxFeatures]uint16
	n        int
}

func (l list) add(feature int) list {
	l.features[l.n&(MaxFeatures-1)] = uint16(feature)
	l.n++
	return l
}

const cardPlaceSize = grade.Roles * distances * numPlaces

// placeFeature is the feature that every card has that is not home.
func (c *standing) placeFeature() int {
	return cardPlaceAt + (int(c.role)*distances+int(c.distance))*numPlaces + int(c.place)
}
