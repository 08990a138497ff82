package features

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// A card's fate is what the forecast makes of it.
const (
	stays = iota // it never leaves its pile, or the waste

	// A fixed card, or one that is in the waste for good, may leave
	leavesNow = iota // before the next draw,
	leavesSoon
	leavesLate
	leavings
)

// A card that will be drawn has other fates.
const (
	waits      = iota + 1 // it leaves the waste, but not at once
	findsPlace            // on a parent or in a space
	goesHome
	fates
)

// soonDraws is the most draws after which a card that leaves does so soon.
const soonDraws = 8

// A forecast is the deadlock test with parents counted. It goes once through the cards that
// will be drawn in a known order, and after each takes off every fixed and waste card that
// has somewhere to go. It plays no moves and compares no choices: it only counts spare
// parents by key, and assumes that a card which could once be lifted stays ready for its foundation.
type forecast struct {
	spare  [engine.CardLimit]int8
	spaces int
	// surfaced holds the copies that are home or could be lifted, and sent the cards with
	// a copy home. Ready holds the cards whose lower cards have surfaced.
	surfaced    engine.Copies
	sent, ready engine.CardSet
	// pinned holds the loose and the top fixed cards that have not surfaced, since a child
	// has had no other parent to go to.
	loose, pinned engine.Copies

	top [engine.MaxPiles]uint8 // 1 + the index in the analysis of each pile's top card
	// live holds the piles that are not empty, and due those to be tried again: when a
	// parent is offered for a key, or a card becomes ready, that they wait for.
	live, due           uint16
	forKey, forReadying [engine.CardLimit]uint16

	waste   [128]uint8 // indices in the analysis
	inWaste int
	now     uint8 // the fate of a card that leaves now
}

// foresee sets the fate of every fixed card, and of the waste and the known stock.
func (s *analysis) foresee() {
	home, loose := s.p.Home(), s.p.Loose()
	s.forecast = forecast{spare: *s.p.Spare(), spaces: s.p.Spaces(), surfaced: home, sent: home[0], loose: loose, pinned: loose, now: leavesNow}
	for i := range s.rules.NumPiles() {
		if s.top[i] = s.bottom[i+1]; s.top[i] > s.bottom[i] {
			s.live |= 1 << i
			c := s.at(int(s.top[i]) - 1)
			s.await(i, c)
			s.pinned.Add(c.card)
		}
	}
	s.lift(s.rules.Parents(s.p.OpenKeys()) | engine.Aces)
	s.due = s.live
	s.findReady()

	next := s.numFixed()
	for ; next < s.wasteEnd && s.phase != firstPass; next++ {
		s.strand(next)
	}
	s.settle()
	for draws := 1; next < s.seenEnd; next, draws = next+1, draws+1 {
		s.now = leavesSoon + uint8(grade.Bit(draws > soonDraws))
		c := s.at(next)
		if c.fate = s.dispose(c); c.fate == stays {
			s.strand(next)
		} else {
			s.settle()
		}
	}
}

func (f *forecast) strand(index int) {
	f.waste[f.inWaste%len(f.waste)] = uint8(index)
	f.inWaste++
}

// await notes what a pile's top card waits for.
func (f *forecast) await(pile int, c *standing) {
	bit := uint16(1) << (pile % engine.MaxPiles)
	f.forKey[c.key%engine.CardLimit] |= bit
	f.forKey[c.childKey%engine.CardLimit] |= bit
	f.forReadying[c.card%engine.CardLimit] |= bit
}

func (s *analysis) findReady() {
	ready := s.surfaced.Ready(s.sent)
	for fresh := ready &^ s.ready; fresh != 0; fresh &= fresh - 1 {
		s.due |= s.forReadying[fresh.First()] | s.forKey[s.rules.Key(fresh.First())]
	}
	s.ready = ready
}

// lift lets those of the cards surface that are pinned.
func (f *forecast) lift(cards engine.CardSet) {
	f.surfaced = f.surfaced.Plus(engine.Copies{f.pinned[0] & cards, f.pinned[1] & cards})
	f.pinned = engine.Copies{f.pinned[0] &^ cards, f.pinned[1] &^ cards}
}

// offer notes that c lies on top, as a spare parent.
func (s *analysis) offer(c *standing) {
	s.surfaced.Add(c.card)
	s.give(c.childKey)
}

// give adds a place for a card of the key.
func (s *analysis) give(key engine.Card) {
	key %= engine.CardLimit
	if s.spare[key]++; s.spare[key] <= 0 { // a card leaves its space for it
		s.spaces++
		s.due = s.live
	} else {
		s.lift(s.rules.Parents(key.Set()))
	}
	s.due |= s.forKey[key]
	s.findReady()
}

// take uses up a parent of the cards of a key, or else a space, if there is one. A parent
// may be had by sending its child home.
func (s *analysis) take(key engine.Card, fills bool) bool {
	key %= engine.CardLimit
	if s.spare[key] <= 0 && (!s.sendLoose(s.rules.WithKeys(key.Set())) || s.spare[key] <= 0) {
		if s.spaces <= 0 || !fills {
			return false
		}
		s.spaces--
	}
	s.spare[key]--
	return true
}

// sendLoose sends home one of the cards that is loose and ready, and can be lifted.
func (s *analysis) sendLoose(cards engine.CardSet) bool {
	for cards &= s.loose[0] & s.ready; cards != 0; cards &= (cards - 1) & s.loose[0] {
		if c := cards.First(); s.take(s.rules.ChildKey(c), false) {
			s.loose.Remove(c)
			s.sent |= c.Set()
			s.give(s.rules.Key(c))
			return true
		}
	}
	return false
}

// dispose returns the fate of a card on top of the waste, and takes account of it.
func (s *analysis) dispose(c *standing) uint8 {
	switch {
	case s.ready.Has(c.card):
		s.sent |= c.card.Set()
		s.surfaced.Add(c.card)
		s.findReady()
		return goesHome
	case !s.take(c.key, s.rules.Fills(c.card)):
		return stays
	}
	s.loose.Add(c.card)
	s.offer(c)
	return findsPlace
}

// settle takes cards off the piles and the waste until none can leave.
func (s *analysis) settle() {
	for {
		for s.due &= s.live; s.due != 0; s.due &= s.live {
			pile := bits.TrailingZeros16(s.due)
			s.due &= s.due - 1
			s.try(pile % engine.MaxPiles)
		}
		if s.sendLoose(s.rules.Children(s.pinned[0])) {
			continue
		}
		if s.inWaste == 0 {
			return
		}
		index := int(s.waste[(s.inWaste-1)%len(s.waste)])
		c := s.at(index)
		if s.dispose(c) == stays {
			return
		}
		s.inWaste--
		if c.fate = waits; c.place < inRedeal {
			c.fate = s.now
		}
	}
}

// try takes a pile's top card off, if it has somewhere to go.
func (s *analysis) try(pile int) {
	top := int(s.top[pile]) - 1
	c, bottom := s.at(top), top == int(s.bottom[pile])
	switch fills := s.rules.Fills(c.card); {
	case bottom && fills || !bottom && s.at(top-1).childKey == c.key: // it is loose where it lies
		s.spare[c.key%engine.CardLimit]--
		s.spaces -= grade.Bit(s.spare[c.key%engine.CardLimit] < 0)
		s.loose.Add(c.card)
	case s.take(c.key, fills):
		s.loose.Add(c.card)
	case s.ready.Has(c.card) && s.take(c.childKey, false):
		s.sent |= c.card.Set()
		s.findReady()
	default:
		return
	}
	c.fate = s.now
	if s.top[pile]--; bottom {
		s.live &^= 1 << pile
		s.due = s.live
		s.spaces++
		return
	}
	s.await(pile, s.at(top-1))
	s.offer(s.at(top - 1))
}
