package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// A card's fate is what a forecast makes of it.
const (
	stays = iota // it never leaves its pile, or the waste

	// A head, or a card that is in the waste for good, may leave
	leavesNow = iota // before the next draw,
	leavesSoon
	leavesLate
	numLeavings
)

// A card that will be drawn has other fates.
const (
	waits      = iota + 1 // it leaves the waste, but not at once
	findsPlace            // on a parent or an empty pile
	goesHome
	hasBoth
	numFates
)

// soonDraws is the most draws after which a card that leaves does so soon.
const soonDraws = 8

// A forecast goes once through the cards that will be drawn in a known order, and
// after each takes off every head and waste card that has somewhere to go. It plays
// no moves and weighs no choices: it only counts free parents by key, and assumes
// that a card which has once lain on top can go home when its turn comes.
type forecast struct {
	s       *analysis
	places  [engine.CardLimit]uint8 // by key, the free parents
	empties int
	// surfaced holds the copies that are home or have lain on top.
	surfaced engine.Copies
	// sent holds the cards with a copy home.
	sent engine.CardSet
	// ready holds the cards that can go home once those below them have.
	ready engine.CardSet

	// piles holds indices in the analysis. Head and top are the top run's.
	piles [engine.MaxPiles]struct{ bottom, head, top uint8 }
	// live holds the piles that are not empty, and due those to be tried again: when
	// a place for a key is offered, or a card becomes ready, that they wait for.
	live, due      uint16
	byKey, byReady [engine.CardLimit]uint16

	waste   [len(analysis{}.cards)]uint8 // indices in the analysis
	inWaste int
	now     uint8 // the fate of a card that leaves now
}

// forecast sets the fate of every head, and of the waste and the known stock.
func (s *analysis) forecast() {
	v := s.v
	f := forecast{s: s, empties: bits.OnesCount16(v.EmptyPiles()), now: leavesNow}
	home := v.HomeCopies()
	f.surfaced = engine.Copies{home[0], home[v.Decks()-1]}
	f.sent, f.ready = f.surfaced[0], v.Needed()

	next := 0
	for i := range v.NumPiles() {
		if height := len(v.Pile(i)); height > 0 {
			f.piles[i].bottom = uint8(next)
			next += height
			f.live |= 1 << i
			f.uncover(i, next-1)
		}
	}
	for ; next < s.seen && s.at(next).place < inRedeal; next++ {
		f.strand(next)
	}
	f.settle()
	for draws := 1; next < s.seen; next, draws = next+1, draws+1 {
		f.now = leavesSoon + uint8(grade.Bit(draws > soonDraws))
		c := s.at(next)
		if c.fate = f.dispose(c.card); c.fate == stays {
			f.strand(next)
		} else {
			f.settle()
		}
	}
}

func (f *forecast) strand(index int) {
	f.waste[f.inWaste%len(f.waste)] = uint8(index)
	f.inWaste++
}

// surface notes that a copy of c lies on top.
func (f *forecast) surface(c engine.Card) {
	f.surfaced.Add(c)
	ready := f.surfaced.Ready(f.sent)
	for fresh := ready &^ f.ready; fresh != 0; fresh &= fresh - 1 {
		f.due |= f.byReady[fresh.First()]
	}
	f.ready = ready
}

// offer makes c a free parent.
func (f *forecast) offer(c engine.Card) {
	key := f.s.v.ChildKey(c)
	f.places[key]++
	f.due |= f.byKey[key]
	f.surface(c)
}

// take uses up a free parent of the cards with a key, if there is one.
func (f *forecast) take(key engine.Card) bool {
	if f.places[key%engine.CardLimit] == 0 {
		return false
	}
	f.places[key%engine.CardLimit]--
	return true
}

// fill uses up an empty pile, if there is one that takes c.
func (f *forecast) fill(c engine.Card) bool {
	ok := f.empties > 0 && f.s.v.Fills(c)
	f.empties -= grade.Bit(ok)
	return ok
}

// uncover makes the card at an index the top of its pile.
func (f *forecast) uncover(pile, top int) {
	v, p, head := f.s.v, &f.piles[pile%engine.MaxPiles], top
	for f.s.at(head).run == 0 {
		head--
	}
	p.head, p.top = uint8(head), uint8(top)
	c, bit := f.s.at(top).card, uint16(1)<<(pile%engine.MaxPiles)
	f.byKey[v.Key(f.s.at(head).card)] |= bit
	f.byKey[v.ChildKey(c)] |= bit // so the offer makes this pile due
	f.byReady[c%engine.CardLimit] |= bit
	f.offer(c)
}

// dispose returns the fate of a card on top of the waste, and takes account of it.
func (f *forecast) dispose(c engine.Card) uint8 {
	ready := f.ready.Has(c)
	switch {
	case ready && (c.Rank() <= 2 || f.places[f.s.v.Key(c)] == 0):
		f.sent |= c.Set()
		f.surface(c)
		return goesHome
	case !f.take(f.s.v.Key(c)) && !f.fill(c):
		return stays
	}
	f.offer(c)
	return findsPlace + (hasBoth-findsPlace)*uint8(grade.Bit(ready))
}

// settle takes cards off the piles and the waste until none can leave.
func (f *forecast) settle() {
	for {
		for f.due &= f.live; f.due != 0; f.due &= f.live {
			pile := bits.TrailingZeros16(f.due)
			f.due &= f.due - 1
			f.try(pile)
		}
		if f.inWaste == 0 {
			return
		}
		c := f.s.at(int(f.waste[(f.inWaste-1)%len(f.waste)]))
		if f.dispose(c.card) == stays {
			return
		}
		f.inWaste--
		if c.fate = waits; c.place < inRedeal {
			c.fate = f.now
		}
	}
}

// try moves a pile's top run to another pile, or else its top card home, if it can.
func (f *forecast) try(pile int) {
	v, p := f.s.v, &f.piles[pile%engine.MaxPiles]
	head, top := f.s.at(int(p.head)), f.s.at(int(p.top)).card
	c, run := head.card, int(p.top-p.head)+1
	carries := v.RunMoves() || run == 1 || v.Fills(top) && run <= 1<<f.empties
	rest := int(p.head)
	switch {
	case carries && (f.take(v.Key(c)) || c.Rank() == engine.King && p.head > p.bottom && f.fill(c)):
	case f.ready.Has(top) && f.take(v.ChildKey(top)):
		f.sent |= top.Set()
		rest = int(p.top)
	default:
		return
	}
	if rest == int(p.head) {
		head.fate = f.now
	}
	if rest > int(p.bottom) {
		f.uncover(pile, rest-1)
		return
	}
	f.live &^= 1 << pile
	f.due = f.live
	f.empties++
}
