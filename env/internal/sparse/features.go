// Package sparse describes a position by the features that the network of algorithm td reads. There are a few hundred, of a real position:
//
//   - every card: how far it is from its foundation, where it lies and how deep, whether it is the nearer of its copies;
//   - a head that lies on another card: how near a free parent is, the lower cards of its suit that it covers, the
//     effort to send it home, the card beneath;
//   - such a head, or a card in the waste or the known stock: its outcome in a forecast like that of package grouped;
//   - each key: supply against demand;
//   - the position: foundations, stock, waste, empty piles, and whether the deadlock test proves it lost.
package sparse

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/feature"
)

// Version rises whenever [Features] would describe a position otherwise.
const Version = 1

// MaxFeatures bounds the number of features that are active at once.
const MaxFeatures = 1024

// The dimensions that families in several files have.
const (
	ranks      = engine.King // a card's rank, less one
	distances  = engine.King // see feature.Card
	efforts    = 8           // see effortGrade
	urgencies  = 6           // see feature.UrgencyGrade
	nearnesses = 3           // see nearGrade
	yesOrNo    = 2
	// A count that goes up to two or three, and stays there.
	upToTwo, upToThree = 3, 4
)

// NumFeatures is the number of distinct features.
const NumFeatures = 10924

// families is in the order that stored models depend on.
var families = []*feature.Family{
	&cardPlace, &headRank, &headBlocks, &headRun, &headUnder, &headUrgent, &headOutcome, &childLag, &pileBase, &pileTop,
	&wasteRank, &wasteBlocks, &wasteOutcome, &drawRank, &drawBlocks, &numStranded, &numStuck, &numDelayed, &leftOver,
	&wasteTop, &keySupply, &suitHeights, &stockLen, &wasteLen, &emptyPiles, &drawPending, &deadlocked,
}

func init() {
	if feature.Number(families...) != NumFeatures {
		panic("sparse: the families do not add up to NumFeatures")
	}
	for v := range placeTerms {
		placeTerms[v] = cardPlace.At3(feature.Standing(v).Role(), feature.Standing(v).Distance(), 0)
	}
}

// nearGrade coarsens a reach: a parent on top, one that may come, or none.
var nearGrade = feature.Grades(1, noParent)

// Features appends to dst the features of a position, in no fixed order: indices below
// [NumFeatures], of which one may occur several times. It allocates if dst has no room for
// [MaxFeatures] more.
func Features(dst []uint16, v *engine.View) []uint16 {
	dst = slices.Grow(dst, MaxFeatures)
	out := list{(*[MaxFeatures]uint16)(dst[len(dst) : len(dst)+MaxFeatures]), 0}
	var s analysis
	s.look(v)
	var index uint8
	for i := range v.NumPiles() {
		if height := uint8(len(v.Pile(i))); height > 0 {
			out = s.pile(out, i, index, index+height)
			index += height
		}
	}
	out = s.places(s.talon(out, index))
	out = s.supply(out)
	return dst[:len(dst)+s.whole(out).n]
}

// A list is passed by value, so that it stays in registers.
type list struct {
	features *[MaxFeatures]uint16
	n        int
}

func (l list) add(feature int) list {
	l.features[uint(l.n)%MaxFeatures] = uint16(feature)
	l.n++
	return l
}

// cardPlace has a feature for every card that is not home.
var cardPlace = feature.Declare(feature.Roles, distances, numPlaces)

func (s *analysis) places(out list) list {
	for i := s.seen; i < s.n; i++ {
		s.Place[i] += nearGrade[uint8(s.reach(s.Card[i], allPiles))]
	}
	for i := range uint(s.n) {
		out = out.add(placeTerms[s.Standing[i]] + int(s.Place[i]))
	}
	return out
}

var placeTerms [256]int
