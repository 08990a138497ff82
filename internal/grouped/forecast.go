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
	surfaced    feature.Copies
	sent, ready engine.CardSet
	// pinned holds the loose and the top fixed cards that have not surfaced, since a child
	// has had no other parent to go to.
	loose, pinned feature.Copies

	tops [engine.MaxPiles]uint8 // the index of each pile's top card
	// live holds the piles that are not empty, and due those to be tried again: when a
	// parent is offered for a key, or a card becomes ready, that they wait for.
	live, due           uint16
	forKey, forReadying [engine.CardLimit]uint16
	fresh               engine.CardSet // the cards that have become ready, whose piles are not yet due

	now uint8 // the outcome of a card that leaves now
	// The totals: fixed cards off a parent that stay, and cards that stay or wait in the waste.
	stuck, inWaste, delayed uint8
}

// foresee sets the outcome of every fixed card, and of the waste and the known stock.
func (s *analysis) foresee() {
	loose := s.p.Loose()
	s.forecast = forecast{}
	s.spare, s.spaces, s.sent, s.now = *s.p.Spare(), s.p.Spaces(), s.home[0], feature.LeavesNow
	s.surfaced, s.loose = feature.Both(&s.home), feature.Both(&loose)
	pinned := s.loose
	clear(s.Outcome[:s.seenEnd])
	s.tops = s.top
	for i := range s.root.NumPiles() {
		if top := s.top[i]; top >= s.bottom[i] {
			s.live |= 1 << i
			s.await(uint(i), s.Card[top])
			pinned = pinned.Add(s.set[top])
		}
	}
	s.pinned = pinned
	s.lift(s.root.Parents(s.p.OpenKeys()) | engine.Aces)
	s.due, s.ready = s.live, s.surfaced.Ready(s.sent)

	next := s.size
	for ; next < s.wasteEnd && s.phase != feature.FirstPass; next++ {
		s.strand(next)
	}
	s.settle()
	for first := next; next < s.seenEnd; next++ {
		s.now = feature.LeavesSoon + uint8(bit.Of(next-first >= feature.SoonDraws))
		if s.Outcome[next] = s.dispose(s.Card[next]); s.Outcome[next] == feature.Stays {
			s.strand(next)
		} else {
			s.settle()
		}
	}
	for i := range s.root.NumPiles() {
		s.stuck += s.heads[s.tops[i]]
	}
}

// strand leaves a card in the waste.
func (s *analysis) strand(index uint8) {
	s.waste[s.inWaste] = index
	s.inWaste++
}

// await notes what a pile's top card waits for.
func (s *analysis) await(pile uint, c engine.Card) {
	set := uint16(1) << (pile % engine.MaxPiles)
	s.forKey[s.rules.key[c]%engine.CardLimit] |= set
	s.forKey[s.rules.child[c]%engine.CardLimit] |= set
	s.forReadying[c%engine.CardLimit] |= set
}

// findReady brings ready up to date.
func (f *forecast) findReady() {
	ready := f.surfaced.Ready(f.sent)
	f.ready, f.fresh = ready, f.fresh|ready&^f.ready
}

// lift lets those of the cards surface that are pinned.
func (f *forecast) lift(cards engine.CardSet) {
	f.surfaced = f.surfaced.Plus(feature.Copies{First: f.pinned.First & cards, Second: f.pinned.Second & cards})
	f.pinned = feature.Copies{First: f.pinned.First &^ cards, Second: f.pinned.Second &^ cards}
}

// give adds a place for a card of the key, as the given cards surface.
func (s *analysis) give(key engine.Card, cards engine.CardSet) {
	key %= engine.CardLimit
	s.spare[key]++
	s.surfaced = s.surfaced.Add(cards)
	if s.spare[key] <= 0 { // a card leaves its space for it
		s.spaces++
		s.due = s.live
	} else {
		s.lift(s.rules.parents[key])
	}
	s.due |= s.forKey[key]
	s.findReady()
}

// take uses up a parent of the cards of a key, or else a space, if there is one. A parent
// may be had by sending its child home.
func (s *analysis) take(key engine.Card, fills bool) bool {
	key %= engine.CardLimit
	if s.spare[key] <= 0 {
		if cards := s.rules.cards[key] & s.loose.First & s.ready; cards == 0 || !s.sendLoose(cards) || s.spare[key] <= 0 {
			if s.spaces <= 0 || !fills {
				return false
			}
			s.spaces--
		}
	}
	s.spare[key]--
	return true
}

// sendLoose sends home one of some cards, which are loose and ready, if one can be lifted.
func (s *analysis) sendLoose(cards engine.CardSet) bool {
	// Each try drops its own card, and any that it has sent home in looking for a parent.
	for ; cards != 0; cards &= (cards - 1) & s.loose.First {
		if c := cards.First(); s.take(s.rules.child[c], false) {
			s.loose, s.sent = s.loose.Remove(c.Set()), s.sent|c.Set()
			s.give(s.rules.key[c], 0)
			return true
		}
	}
	return false
}

// dispose returns the outcome of a card on top of the waste, and takes account of it.
func (s *analysis) dispose(c engine.Card) uint8 {
	switch {
	case s.ready.Has(c):
		s.sent, s.surfaced = s.sent|c.Set(), s.surfaced.Add(c.Set())
		s.findReady()
		return feature.GoesHome
	case !s.take(s.rules.key[c], s.root.Fills(c)):
		return feature.Stays
	}
	s.loose = s.loose.Add(c.Set())
	s.give(s.rules.child[c], c.Set())
	return feature.FindsPlace
}

// settle takes cards off the piles and the waste until none can leave.
func (s *analysis) settle() {
	for {
		for s.live != 0 {
			due := s.due
			for fresh := s.fresh; fresh != 0; fresh &= fresh - 1 {
				due |= s.forReadying[fresh.First()] | s.forKey[s.rules.key[fresh.First()]%engine.CardLimit]
			}
			due &= s.live
			if s.due, s.fresh = due&(due-1), 0; due == 0 {
				break
			}
			s.try(uint(bits.TrailingZeros16(due)) % engine.MaxPiles)
		}
		if s.pinned.First != 0 {
			if cards := s.root.Children(s.pinned.First) & s.loose.First & s.ready; cards != 0 && s.sendLoose(cards) {
				continue
			}
		}
		if s.inWaste == 0 {
			return
		}
		index := s.waste[s.inWaste-1]
		if s.dispose(s.Card[index]) == feature.Stays {
			return
		}
		s.inWaste--
		if s.Outcome[index] = s.now; s.Place[index] >= inRedeal {
			s.Outcome[index], s.delayed = feature.Waits, s.delayed+1
		}
	}
}

// try takes a pile's top card off, if it has somewhere to go.
func (s *analysis) try(pile uint) {
	top := s.tops[pile%engine.MaxPiles]
	c, bottom := s.Card[top], s.site[top] == 0
	switch key, fills := s.rules.key[c]%engine.CardLimit, s.root.Fills(c); {
	case bit.Of(bottom)&bit.Of(fills)|linked(s.site[top]) != 0: // it is loose where it lies
		s.spare[key]--
		s.spaces -= bit.Of(s.spare[key] < 0)
		s.loose = s.loose.Add(c.Set())
	case s.take(key, fills):
		s.loose = s.loose.Add(c.Set())
	case s.ready.Has(c) && s.take(s.rules.child[c], false):
		s.sent |= c.Set()
		s.findReady()
	default:
		return
	}
	s.Outcome[top] = s.now
	s.tops[pile%engine.MaxPiles]--
	if bottom {
		s.live &^= 1 << (pile % engine.MaxPiles)
		s.due = s.live
		s.spaces++
		return
	}
	c = s.Card[top-1]
	s.await(pile, c)
	s.give(s.rules.child[c], c.Set())
}
