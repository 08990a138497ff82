package grouped

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// drawOutcomes is the number of outcomes of a card that will be drawn.
const drawOutcomes = feature.GoesHome + 1

// A forecast is the deadlock test with parents counted. It goes once through the cards that
// will be drawn in a known order, and after each takes off every fixed and waste card that
// has somewhere to go. It plays no moves and compares no choices: it only counts spare
// parents by key, and assumes that a card which could once be lifted stays ready for its foundation.
type forecast struct {
	spare  [engine.CardLimit]int8
	spaces int
	// A card surfaces when nothing is in the way of lifting it.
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
	now     uint8 // the outcome of a card that leaves now
}

// foresee sets the outcome of every fixed card, and of the waste and the known stock.
func (s *analysis) foresee() {
	home, loose := s.p.Home(), s.p.Loose()
	s.forecast = forecast{spare: *s.p.Spare(), spaces: s.p.Spaces(), surfaced: home, sent: home[0], loose: loose, pinned: loose, now: feature.LeavesNow}
	for i := range s.rules.NumPiles() {
		s.top[i] = s.bottom[i+1]
		if s.top[i] > s.bottom[i] {
			s.live |= 1 << i
			c := s.cards.At(int(s.top[i]) - 1)
			s.await(i, c)
			s.pinned.Add(c.Card)
		}
	}
	s.lift(s.rules.Parents(s.p.OpenKeys()) | engine.Aces)
	s.due = s.live
	s.findReady()

	next := s.numFixed()
	for ; next < s.wasteEnd && s.phase != feature.FirstPass; next++ {
		s.strand(next)
	}
	s.settle()
	for draws := 1; next < s.seenEnd; next, draws = next+1, draws+1 {
		s.now = feature.LeavesSoon + uint8(bit.Of(draws > feature.SoonDraws))
		c := s.cards.At(next)
		c.Outcome = s.dispose(c)
		if c.Outcome == feature.Stays {
			s.strand(next)
		} else {
			s.settle()
		}
	}
}

// strand leaves a card in the waste.
func (f *forecast) strand(index int) {
	f.waste[f.inWaste%len(f.waste)] = uint8(index)
	f.inWaste++
}

// await notes what a pile's top card waits for.
func (f *forecast) await(pile int, c *feature.Card) {
	set := uint16(1) << (pile % engine.MaxPiles)
	f.forKey[c.Key%engine.CardLimit] |= set
	f.forKey[c.ChildKey%engine.CardLimit] |= set
	f.forReadying[c.Card%engine.CardLimit] |= set
}

// findReady brings ready up to date, and makes due the piles that wait for a card that it gains.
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
func (s *analysis) offer(c *feature.Card) {
	s.surfaced.Add(c.Card)
	s.give(c.ChildKey)
}

// give adds a place for a card of the key.
func (s *analysis) give(key engine.Card) {
	key %= engine.CardLimit
	s.spare[key]++
	if s.spare[key] <= 0 { // a card leaves its space for it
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
	// Each try drops its own card, and any that it has sent home in looking for a parent.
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

// dispose returns the outcome of a card on top of the waste, and takes account of it.
func (s *analysis) dispose(c *feature.Card) uint8 {
	switch {
	case s.ready.Has(c.Card):
		s.sent |= c.Set()
		s.surfaced.Add(c.Card)
		s.findReady()
		return feature.GoesHome
	case !s.take(c.Key, s.rules.Fills(c.Card)):
		return feature.Stays
	}
	s.loose.Add(c.Card)
	s.offer(c)
	return feature.FindsPlace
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
		c := s.cards.At(index)
		if s.dispose(c) == feature.Stays {
			return
		}
		s.inWaste--
		c.Outcome = feature.Waits
		if c.Place < inRedeal {
			c.Outcome = s.now
		}
	}
}

// try takes a pile's top card off, if it has somewhere to go.
func (s *analysis) try(pile int) {
	top := int(s.top[pile]) - 1
	c, bottom := s.cards.At(top), top == int(s.bottom[pile])
	switch fills := s.rules.Fills(c.Card); {
	case bottom && fills || !bottom && s.cards.At(top-1).ChildKey == c.Key: // it is loose where it lies
		s.spare[c.Key%engine.CardLimit]--
		s.spaces -= bit.Of(s.spare[c.Key%engine.CardLimit] < 0)
		s.loose.Add(c.Card)
	case s.take(c.Key, fills):
		s.loose.Add(c.Card)
	case s.ready.Has(c.Card) && s.take(c.ChildKey, false):
		s.sent |= c.Set()
		s.findReady()
	default:
		return
	}
	c.Outcome = s.now
	s.top[pile]--
	if bottom {
		s.live &^= 1 << pile
		s.due = s.live
		s.spaces++
		return
	}
	s.await(pile, s.cards.At(top-1))
	s.offer(s.cards.At(top - 1))
}
