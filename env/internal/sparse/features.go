// Package sparse describes a position by the features that the value network reads.
package sparse

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
)

// Version rises whenever [Features] would describe a position otherwise.
const Version = 1

// MaxFeatures bounds the number of features that are active at once.
const MaxFeatures = 1024

// The sizes of the graded quantities that features combine.
const (
	ranks     = engine.King
	distances = engine.King
	efforts   = 8
	numBlocks = 4 // see below.blocks
	urgencies = 6 // see urgencyGrade
	numPhases = 4 // see phase
)

// Each family of features is a table, indexed by the quantities in its size.
const (
	// Every card that is not home.
	cardPlace = 0
	// A tableau card that breaks sequence with the card beneath it.
	breakRank   = cardPlace + numRoles*distances*numPlaces
	breakBlocks = breakRank + ranks*numReaches*4
	breakRun    = breakBlocks + numBlocks*numReaches*efforts*numRoles
	breakUnder  = breakRun + 6*4*numReaches*2
	breakUrgent = breakUnder + urgencies*numReaches*numReaches*2
	breakFate   = breakUrgent + urgencies*distances*3*3
	// A tableau card on a parent.
	linkLag = breakFate + numPhases*numLeavings*numBlocks*numReaches
	// Every pile's bottom card, and its top card.
	pileBase = linkLag + 9*urgencies*3*numBlocks
	pileTop  = pileBase + ranks*6*3
	// A card in the waste, with no redeal left.
	talonRank   = pileTop + ranks*4*3
	talonBlocks = talonRank + ranks*numReaches*2
	talonFate   = talonBlocks + numBlocks*efforts*numRoles*3
	// A card that will be drawn again, by what the forecast says of it.
	fateRank   = talonFate + numLeavings*numBlocks*urgencies
	fateBlocks = fateRank + 2*ranks*numFates*numReaches
	// The forecast's totals.
	strandedCount = fateBlocks + 2*numFates*numBlocks*efforts*numRoles
	stuckCount    = strandedCount + numPhases*24
	delayedCount  = stuckCount + numPhases*24
	leftOver      = delayedCount + numPhases*12
	// The waste's top two cards.
	wasteTop = leftOver + numPhases*6*6
	// Every key: the supply of parents against the demand.
	keySupply = wasteTop + 2*2*numReaches*urgencies*3
	// The whole position.
	suitHeights = keySupply + ranks*4*3*3*4
	stockSize   = suitHeights + 14*14
	wasteSize   = stockSize + numPhases*27
	emptyPiles  = wasteSize + numPhases*27
	drawPending = emptyPiles + numPhases*8
	deadlocked  = drawPending + numPhases

	// NumFeatures is the number of distinct features.
	NumFeatures = deadlocked + 1
)

var (
	urgencyGrade = grades(1, 2, 3, 5, 8)
	runGrade     = grades(2, 3, 4, 5, 9)
	leftGrade    = grades(1, 2, 4, 7, 12)
	waitingGrade = grades(1, 2, 4)
	// nearGrade coarsens a reach: a parent on top, one that may come, or none.
	nearGrade = grades(1, noParent)
)

// Features appends to dst the features of a position: indices below [NumFeatures],
// of which one may occur several times. It allocates if dst has no room for
// [MaxFeatures] more.
func Features(dst []uint16, v *engine.View) []uint16 {
	dst = slices.Grow(dst, MaxFeatures)
	out := list{(*[MaxFeatures]uint16)(dst[len(dst) : len(dst)+MaxFeatures]), 0}
	var s survey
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

// below sums up the cards that lie under a card.
type below struct {
	any, nearer, all engine.CardSet // with a copy, the nearer copy, every copy left
}

func (b below) add(c *standing) below {
	set := c.card.Set()
	return below{
		any:    b.any | set,
		nearer: b.nearer | set&-engine.CardSet(flag(c.role != farther)),
		all:    b.all | set&(b.any|-engine.CardSet(flag(c.role == last))),
	}
}

// blocks grades, from 0 to 3, how badly c covers a lower card of its suit.
func (b below) blocks(c engine.Card) int {
	lower := c.Below()
	return flag(b.any&lower != 0) + flag(b.nearer&lower != 0) + flag(b.all&lower != 0)
}

func (c *standing) placeFeature() int {
	return cardPlace + (int(c.role)*distances+int(c.distance))*numPlaces + int(c.place)
}

const allPiles = 1<<64 - 1

func (s *survey) pile(out list, pile int, cards []standing) list {
	otherPiles := ^(uint64(0x0001_0001_0001_0001) << pile)
	empties := min(bits.OnesCount16(s.v.EmptyPiles()), 3)
	prev := &cards[0]
	prevReach := s.reach(prev.card, otherPiles)
	baseNear, breaks := int(nearGrade[uint8(prevReach)]), 0
	out = out.add(prev.placeFeature())
	var under below
	urgent := uint8(distances) // the least distance below, farther copies aside
	for j := 1; j < len(cards); j++ {
		c := &cards[j]
		under, urgent = under.add(prev), min(urgent, prev.distance|prev.role&farther<<4)
		reach, blocks := s.reach(c.card, otherPiles), under.blocks(c.card)
		near, prevUrgency := int(nearGrade[uint8(reach)]), int(urgencyGrade[prev.distance])
		out = out.add(c.placeFeature())
		if run := int(c.run); run == 0 {
			lag := min(max(int(c.distance)-int(prev.distance), -3), 5) + 3
			out = out.add(linkLag + ((lag*urgencies+prevUrgency)*3+near)*numBlocks + blocks)
		} else {
			breaks++
			onTop, depth := flag(j+run == len(cards)), int(reachGrade[cards[j+run-1].cost])
			out = out.add(breakRank + ((c.card.Rank()-1)*numReaches+reach)*4 + depth)
			out = out.add(breakBlocks + ((blocks*numReaches+reach)*efforts+int(c.effort))*numRoles + int(c.role))
			out = out.add(breakUrgent + ((int(urgencyGrade[urgent])*distances+int(c.distance))*3+near)*3 + min(j-1, 4)>>1)
			out = out.add(breakFate + ((s.phase*numLeavings+int(c.fate))*numBlocks+blocks)*numReaches + reach)
			s.stuck += flag(c.fate == stays)
			if depth < 3 {
				out = out.add(breakUnder + ((prevUrgency*numReaches+prevReach)*numReaches+reach)*2 + onTop)
			}
			if run+onTop > 1 {
				out = out.add(breakRun + ((int(runGrade[c.run])*4+empties)*numReaches+reach)*2 + onTop)
			}
		}
		prev, prevReach = c, reach
	}
	top := prev.card
	wanted := flag(s.heads[s.v.ChildKey(top)] > 0) + flag(s.waiting[s.v.ChildKey(top)] > 0)
	out = out.add(pileBase + ((cards[0].card.Rank()-1)*6+min(breaks, 5))*3 + baseNear)
	return out.add(pileTop + ((top.Rank()-1)*4+min(breaks, 3))*3 + wanted)
}

func (s *survey) unseen(out list, cards []standing) list {
	for i := range cards {
		c := &cards[i]
		out = out.add(c.placeFeature() + int(nearGrade[uint8(s.reach(c.card, allPiles))]))
	}
	return out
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

func (s *survey) whole(out list) list {
	v := s.v
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		out = out.add(suitHeights + high*14 + low)
	}
	for key := range v.Keys(v.Remaining()).All() {
		slots, heads := bits.OnesCount64(s.slots[key%engine.CardLimit]), int(s.heads[key%engine.CardLimit])
		free := bits.OnesCount16(v.ParentPiles(key))
		waiting := int(waitingGrade[s.waiting[key%engine.CardLimit]])
		out = out.add(keySupply + ((((key.Rank()-1)*4+min(slots, 3))*3+min(heads, 2))*3+min(free, 2))*4 + waiting)
		out.n -= flag(slots+heads == 0)
	}
	p := s.phase
	out = out.add(strandedCount + p*24 + min(s.stranded, 23))
	out = out.add(stuckCount + p*24 + min(s.stuck, 23))
	out = out.add(delayedCount + p*12 + min(s.delayed, 11))
	out = out.add(leftOver + (p*6+int(leftGrade[uint8(s.stuck)]))*6 + int(leftGrade[uint8(s.stranded)]))
	out = out.add(stockSize + p*27 + (v.StockLen()+3)/4)
	out = out.add(wasteSize + p*27 + min((len(v.Waste())+1)/2, 26))
	out = out.add(emptyPiles + p*8 + min(bits.OnesCount16(v.EmptyPiles()), 7))
	if p == 3 && len(v.Waste()) == 0 && deadlock.Dead(v) {
		out = out.add(deadlocked)
	}
	if v.WasteTop() == engine.FaceDown {
		out = out.add(drawPending + p)
	}
	return out
}
