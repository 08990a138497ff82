// Package sparse describes a position by the features that the value network reads.
package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// Version rises whenever [Features] would describe a position otherwise.
const Version = 1

// MaxFeatures bounds the number of features that are active at once.
const MaxFeatures = 768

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
	// A tableau card on a parent.
	linkLag = breakUrgent + urgencies*distances*3*3
	// Every pile's bottom card, and its top card.
	pileBase = linkLag + 9*urgencies*3*numBlocks
	pileTop  = pileBase + ranks*6*3
	// A card in the waste or the stock.
	talonRank   = pileTop + ranks*4*3
	talonBlocks = talonRank + numPhases*ranks*numReaches*2
	// The waste's top two cards.
	wasteTop = talonBlocks + 3*numBlocks*efforts*numRoles*3
	// Every key: the supply of parents against the demand.
	keySupply = wasteTop + 2*2*numReaches*urgencies*3
	// The whole position.
	suitHeights = keySupply + ranks*4*4*3
	stockSize   = suitHeights + 14*14
	wasteSize   = stockSize + numPhases*27
	emptyPiles  = wasteSize + numPhases*27
	drawPending = emptyPiles + numPhases*8

	// NumFeatures is the number of distinct features.
	NumFeatures = drawPending + numPhases
)

var (
	urgencyGrade = grades(1, 2, 3, 5, 8)
	runGrade     = grades(2, 3, 4, 5, 9)
	// nearGrade coarsens a reach: a parent on top, one that may come, or none.
	nearGrade = grades(1, noParent)
)

// Features appends to dst the sparse features of a position: indices below
// [NumFeatures], of which one may occur several times. They are what the value
// network reads. All are relations between cards, the same for every suit.
func Features(dst []uint16, v *engine.View) []uint16 {
	var f featureWriter
	f.take(v)
	f.empties = min(bits.OnesCount16(v.EmptyPiles()), 3)
	index := 0
	for i := range v.NumPiles() {
		height := len(v.Pile(i))
		f.pile(uint8(i), index, index+height)
		index += height
	}
	f.talon(index)
	f.whole()
	return append(dst, f.out[:f.count]...)
}

type featureWriter struct {
	survey
	empties int
	count   int
	out     [1024]uint16
}

func (f *featureWriter) add(feature int) {
	f.out[uint(f.count)%uint(len(f.out))] = uint16(feature)
	f.count++
}

// below sums up the cards that lie under a card.
type below struct {
	any, nearer, all engine.CardSet // with a copy, the nearer copy, every copy left
	distance         uint8          // the least, farther copies aside
}

func (b *below) add(c engine.Card, way wayHome) {
	set := c.Set()
	b.all |= b.any & set
	b.any |= set
	if way.role != farther {
		b.nearer |= set
		b.distance = min(b.distance, way.distance)
	}
	if way.role == last {
		b.all |= set
	}
}

// blocks grades, from 0 to 3, how badly c covers a lower card of its suit.
func (b *below) blocks(c engine.Card) int {
	lower := c.Set() - (c &^ 15).Set()
	return flag(b.any&lower != 0) + flag(b.nearer&lower != 0) + flag(b.all&lower != 0)
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (f *featureWriter) place(c standing, way wayHome) {
	f.add(cardPlace + (int(way.role)*distances+int(way.distance))*numPlaces + int(c.place))
}

// pile describes the pile whose cards are f.cards[from:to].
func (f *featureWriter) pile(pile uint8, from, to int) {
	if from == to {
		return
	}
	cards := f.cards[from:to]
	under := below{distance: distances}
	var prev wayHome
	var prevReach, baseReach, breaks int
	for j, c := range cards {
		way, reach := f.wayOf(from+j, c.card), f.reach(c.card, pile)
		near := int(nearGrade[uint8(reach)])
		f.place(c, way)
		switch {
		case j == 0:
			baseReach = near
		case c.head:
			breaks++
			run := 1
			for j+run < len(cards) && !cards[j+run].head {
				run++
			}
			onTop := flag(j+run == len(cards))
			depth := int(reachGrade[cards[j+run-1].cost])
			f.add(breakRank + ((c.card.Rank()-1)*numReaches+reach)*4 + depth)
			f.add(breakBlocks + ((under.blocks(c.card)*numReaches+reach)*efforts+int(way.effort))*numRoles + int(way.role))
			f.add(breakUrgent + ((int(urgencyGrade[under.distance])*distances+int(way.distance))*3+near)*3 + min(j-1, 4)/2)
			if depth < 3 {
				f.add(breakUnder + ((int(urgencyGrade[prev.distance])*numReaches+prevReach)*numReaches+reach)*2 + onTop)
			}
			if run > 1 || onTop == 1 {
				f.add(breakRun + ((int(runGrade[uint8(run)])*4+f.empties)*numReaches+reach)*2 + onTop)
			}
		default:
			lag := min(max(int(way.distance)-int(prev.distance), -3), 5) + 3
			f.add(linkLag + ((lag*urgencies+int(urgencyGrade[prev.distance]))*3+near)*numBlocks + under.blocks(c.card))
		}
		under.add(c.card, way)
		prev, prevReach = way, reach
	}
	f.add(pileBase + ((cards[0].card.Rank()-1)*6+min(breaks, 5))*3 + baseReach)
	top := cards[len(cards)-1].card
	wanted := flag(f.slots[f.v.ChildKey(top)].heads > 0) + flag(f.v.Children(top.Set())&f.v.Remaining() != 0)
	f.add(pileTop + ((top.Rank()-1)*4+min(breaks, 3))*3 + wanted)
}

// talon describes the waste, the stock and the unseen cards, f.cards[from:f.n].
func (f *featureWriter) talon(from int) {
	const noPile = engine.MaxPiles
	under := below{distance: distances}
	var earlier engine.CardSet // the keys that have a parent among the cards so far
	prev := engine.NoCard
	for i := from; i < f.n; i++ {
		c := f.cards[i%len(f.cards)]
		way, reach := f.wayOf(i, c.card), f.reach(c.card, noPile)
		f.place(c, way)
		rank := (c.card.Rank()-1)*numReaches + reach
		if c.place == inUnseen {
			f.add(talonRank + rank*2)
			continue
		}
		// In the waste's last pass, a card follows the one above it out. A card that
		// will be drawn again can go on a parent that is drawn before it.
		kind, follows := 0, f.v.Fits(prev, c.card)
		if c.place >= inRedeal {
			kind, follows = 1+flag(c.place >= inStock), earlier.Has(f.v.Key(c.card))
		}
		near := int(nearGrade[uint8(reach)])
		f.add(talonRank + ((1+kind)*ranks*numReaches+rank)*2 + flag(follows))
		f.add(talonBlocks + (((kind*numBlocks+under.blocks(c.card))*efforts+int(way.effort))*numRoles+int(way.role))*3 + near)
		if kind < 2 && c.cost <= 2 {
			f.add(wasteTop + (((kind*2+int(c.cost)/2)*numReaches+reach)*urgencies+int(urgencyGrade[way.distance]))*3 + min(f.empties, 2))
		}
		under.add(c.card, way)
		earlier |= f.v.ChildKey(c.card).Set()
		prev = c.card
	}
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

func (f *featureWriter) whole() {
	v := f.v
	var done engine.CardSet
	for c := range v.Remaining().All() {
		key := v.Key(c)
		if t := &f.slots[key]; !done.Has(key) && t.count+t.heads > 0 {
			free := min(bits.OnesCount16(v.ParentPiles(c)), 2)
			f.add(keySupply + (((c.Rank()-1)*4+min(int(t.count), 3))*4+min(int(t.heads), 3))*3 + free)
		}
		done |= key.Set()
	}
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		f.add(suitHeights + high*14 + low)
	}
	p := phase(v)
	f.add(stockSize + p*27 + (v.StockLen()+3)/4)
	f.add(wasteSize + p*27 + min((len(v.Waste())+1)/2, 26))
	f.add(emptyPiles + p*8 + min(bits.OnesCount16(v.EmptyPiles()), 7))
	if v.WasteTop() == engine.FaceDown {
		f.add(drawPending + p)
	}
}
