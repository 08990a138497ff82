// Package sparse describes a position by the features that the value network reads.
package sparse

//go:generate go run -C ../../../tools ./sparse -out ../env/internal/sparse/kernels_amd64.s

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
	"github.com/patience/patience/internal/simd"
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

// Features appends to dst the features of a position, in no fixed order: indices below
// [NumFeatures], of which one may occur several times. It allocates if dst has no room for
// [MaxFeatures] more.
func Features(dst []uint16, v *engine.View) []uint16 { return features(dst, v, simd.Enabled) }

func features(dst []uint16, v *engine.View, kernel bool) []uint16 {
	dst = slices.Grow(dst, MaxFeatures)
	out := list{(*[MaxFeatures]uint16)(dst[len(dst) : len(dst)+MaxFeatures]), 0}
	var s scene
	s.set(v, kernel)
	if kernel {
		out.n = cardsAVX2(out.features, v, &s)
	} else {
		out = s.describe(out, v)
	}
	return dst[:len(dst)+s.whole(out, v).n]
}

// A scene is what is worked out of a position before its cards are described one by one.
type scene struct {
	fates fates
	keys  engine.CardSet // of the cards that are not home

	phase, empties uint8
	// The waste and the known stock have so many cards face up, before any that were drawn
	// but not turned, which count among the unseen.
	waste, stock          uint8
	wasteCost, unseenCost uint8 // of the waste's topmost such card, and of an unseen one
	// kingCosts holds by suit how much more it costs to get past a King than another head.
	kingCosts [16]uint8

	// Describing the cards gives the forecast's totals: heads that stay, and waste cards that stay or wait.
	stuck, stranded, delayed int
}

func (s *scene) set(v *engine.View, kernel bool) {
	waste, stock := faceUp(v.Waste()), faceUp(v.KnownStock())
	s.waste, s.stock, s.keys = uint8(len(waste)), uint8(len(stock)), v.Keys(v.Remaining())
	s.wasteCost, s.unseenCost = uint8(min(2*(len(v.Waste())-len(waste)), maxWasteCost)), uint8(3+v.Hidden()/12)
	s.phase, s.empties = uint8(phase(v)), uint8(bits.OnesCount16(v.EmptyPiles()))
	if !v.FillsAny() {
		for suit := range engine.Suit(engine.NumSuits) {
			high, _ := v.Foundations(suit)
			s.kingCosts[suit] = uint8(engine.King-high) / 2
		}
	}
	if kernel && (v.RunMoves() || !v.FillsAny()) {
		home := v.HomeCopies()
		foreseeAVX2(s, v, home[0], home[v.Decks()-1])
	} else {
		s.fates.foresee(v, waste, stock)
	}
}

func faceUp(cards []engine.Card) []engine.Card {
	for len(cards) > 0 && cards[len(cards)-1] == engine.FaceDown {
		cards = cards[:len(cards)-1]
	}
	return cards
}

// describe lists the features of the cards, the piles and the keys.
func (s *scene) describe(out list, v *engine.View) list {
	a := analysis{scene: s, v: v}
	a.take()
	index := 0
	for i := range v.NumPiles() {
		if height := len(v.Pile(i)); height > 0 {
			out = a.pile(out, i, a.cards[index:index+height])
			index += height
		}
	}
	out = a.talon(out, a.cards[index:a.seen])
	out = a.unseen(out, a.cards[a.seen:a.n])
	return a.supply(out)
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
