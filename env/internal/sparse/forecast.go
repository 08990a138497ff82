package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// A card that will be drawn may have one more outcome here: a place, and its foundation too.
const (
	hasBoth = feature.GoesHome + 1 + iota
	drawOutcomes
)

// A forecast goes once through the cards that will be drawn in a known order, and
// after each takes off every head and waste card that has somewhere to go. It plays
// no moves and weighs no choices: it only counts free parents by key, and assumes
// that a card which has once lain on top can go home when its turn comes.
type forecast struct {
	v        *engine.View
	outcomes *[256]uint8
	bottom   [engine.MaxPiles]uint8 // the index there of each pile's bottom card
	// places counts by key the free parents, and under spaceKey the empty piles.
	places [engine.CardLimit]uint8
	// surfaced holds the copies that are home or have lain on top.
	surfaced feature.Copies
	// sent holds the cards with a copy home.
	sent engine.CardSet
	// ready holds the cards that can go home once those below them have. It can change only
	// when one of awaited surfaces, or a card is sent.
	ready, awaited engine.CardSet

	piles [engine.MaxPiles]topRun
	// able says of each pile which of its three needs are met, and needs has those that a key's
	// parent or a card's readiness would meet. They spare the trying of each pile in turn.
	able  pileSets
	needs [engine.CardLimit]pileSets

	now uint8 // the outcome of a card that leaves now
}

// pileSets is a set of piles for each of three needs.
type pileSets uint64

const (
	headPlaced = engine.MaxPiles * iota // a place for the head
	topFree                             // that no child be counted on the top card
	topReady                            // that the top card be ready

	placeNeeds pileSets = 1<<topReady - 1
	everyNeed  pileSets = 1<<headPlaced | 1<<topFree | 1<<topReady
)

// spaceKey is the key of no card. A King at the head of a run has it, if it may move to a space.
const spaceKey = engine.King + 1

// A topRun is the run at the top of what is left of a pile.
type topRun struct {
	top           engine.Card
	key, childKey engine.Card // the head's and the top's
	from, to      uint8       // their places in the pile
}

// foresee fills in the outcomes of each head of the tableau and each card that is face up in the waste and the known
// stock. They are listed as in an analysis.
func foresee(outcomes *[256]uint8, v *engine.View, drawn, stock []engine.Card) {
	home := v.HomeCopies()
	f := forecast{
		v: v, outcomes: outcomes, now: feature.LeavesNow,
		surfaced: feature.Copies{First: home[0], Second: home[v.Decks()-1]}, sent: home[0], ready: v.Needed(), awaited: engine.AllCards,
	}
	f.places[spaceKey] = uint8(bits.OnesCount16(v.EmptyPiles()))
	live := uint16(1<<v.NumPiles()-1) &^ v.EmptyPiles()
	var first uint8 // the index of the next pile, and then of the waste
	for piles := live; piles != 0; piles &= piles - 1 {
		pile := uint(bits.TrailingZeros16(piles))
		cards := v.Pile(int(pile))
		from := len(cards) - v.Run(int(pile))
		f.bottom[pile%engine.MaxPiles], first = first, first+uint8(len(cards))
		f.show(pile, cards[from], cards[len(cards)-1], from, len(cards)-1)
	}
	if live != 0 {
		f.refresh()
	}

	// The cards that lie in the waste for good have been drawn already.
	var talon [256]engine.Card
	n := uint8(copy(talon[:], drawn))
	forGood := n * uint8(bit.Of(v.RedealsLeft() == 0))
	n += uint8(copy(talon[n:], stock))
	// The waste is a list from its top down. Each card links to the one before it, but for those that it skips.
	var skips [256]uint8
	for next, top := forGood, forGood-1; ; next++ {
		// Take cards off the piles and the waste until none can leave.
		for {
			if f.mayClear() {
				f.clearPiles()
			}
			if int8(top) < 0 || !f.takes(talon[top]) {
				break
			}
			f.dispose(talon[top])
			outcomes[first+top] = feature.Waits
			if top < forGood {
				outcomes[first+top] = f.now
			}
			top -= 1 + skips[top]
		}
		// Draw until a card finds somewhere to go. The others keep the outcome of staying.
		for ; next < n && !f.takes(talon[next]); next++ {
			skips[next], top = next-1-top, next
		}
		if next >= n {
			return
		}
		outcomes[first+next] = f.dispose(talon[next])
		f.now = feature.LeavesSoon + uint8(bit.Of(next-forGood >= feature.SoonDraws))
	}
}

// refresh finds the cards that are ready.
func (f *forecast) refresh() {
	first, second := f.surfaced.First.Reach(), f.surfaced.Second.Reach()
	ready := first&^f.sent | second
	for changed := ready ^ f.ready; changed != 0; changed &= changed - 1 {
		f.able ^= f.needs[changed.First()] &^ placeNeeds
	}
	f.ready, f.awaited = ready, first&^f.surfaced.First|second&^f.surfaced.Second
}

// send notes that a copy of c has gone home.
func (f *forecast) send(c engine.Card) { f.sent, f.awaited = f.sent|c.Set(), engine.AllCards }

// offer adds a place for the cards with a key.
func (f *forecast) offer(key engine.Card) {
	f.places[key%engine.CardLimit]++
	f.able |= f.needs[key%engine.CardLimit] & placeNeeds
}

// take uses one up.
func (f *forecast) take(key engine.Card) {
	left := f.places[key%engine.CardLimit] - 1
	f.places[key%engine.CardLimit] = left
	f.able &^= bit.If(left == 0, f.needs[key%engine.CardLimit]&placeNeeds)
}

// forget takes a pile's top run out of the needs.
func (f *forecast) forget(pile uint) {
	p, others := &f.piles[pile%engine.MaxPiles], ^(everyNeed << (pile % engine.MaxPiles))
	f.able &= others
	f.needs[p.key%engine.CardLimit] &= others
	f.needs[p.childKey%engine.CardLimit] &= others
	f.needs[p.top%engine.CardLimit] &= others
}

// show makes a run the top of what is left of a pile, which has none.
func (f *forecast) show(pile uint, head, top engine.Card, from, to int) {
	v, p, own := f.v, &f.piles[pile%engine.MaxPiles], pileSets(1)<<(pile%engine.MaxPiles)
	key, childKey := v.Key(head), v.ChildKey(top)
	if (v.Fillers() & engine.Kings).Has(head) && from > 0 {
		key = spaceKey
	}
	p.top, p.key, p.childKey, p.from, p.to = top, key, childKey, uint8(from), uint8(to)
	f.needs[key] |= own << headPlaced
	f.needs[childKey] |= own << topFree
	f.needs[top%engine.CardLimit] |= own << topReady
	f.able |= own * pileSets(bit.Of(f.places[key] > 0)<<headPlaced|bit.Of(f.ready.Has(top))<<topReady)
	f.offer(childKey)
	f.surfaced = f.surfaced.Add(top.Set())
}

// takes reports whether a card on top of the waste has somewhere to go.
func (f *forecast) takes(c engine.Card) bool {
	others := f.ready | bit.If(f.places[spaceKey] > 0, f.v.Fillers())
	return f.places[f.v.Key(c)]|uint8(others>>(c%engine.CardLimit)&1) != 0
}

// dispose takes account of such a card, and returns its outcome.
func (f *forecast) dispose(c engine.Card) (outcome uint8) {
	key, ready := f.v.Key(c), f.ready.Has(c)
	if placed := f.places[key] > 0; ready && (!placed || c.Rank() <= 2) {
		f.send(c)
		outcome = feature.GoesHome
	} else {
		if !placed {
			key = spaceKey
		}
		f.take(key)
		f.offer(f.v.ChildKey(c))
		outcome = feature.FindsPlace + (hasBoth-feature.FindsPlace)*uint8(bit.Of(ready))
	}
	f.surfaced = f.surfaced.Add(c.Set())
	if f.awaited.Has(c) {
		f.refresh()
	}
	return outcome
}

// canMoveSingly returns those of some piles whose top run can move though cards move singly.
func (f *forecast) canMoveSingly(piles uint16) uint16 {
	for rest := piles; rest != 0; rest &= rest - 1 {
		p := &f.piles[bits.TrailingZeros16(rest)%engine.MaxPiles]
		if p.from < p.to && (!f.v.Fills(p.top) || int(p.to-p.from) >= 1<<f.places[spaceKey]) {
			piles &^= rest & -rest
		}
	}
	return piles
}

// mayClear spares most calls of clearPiles that would move nothing.
func (f *forecast) mayClear() bool {
	return uint16(f.able>>headPlaced|f.able>>topFree&(f.able>>topReady)) != 0
}

// clearPiles moves a pile's top run to another pile, or else its top card home, for as long as one
// can be. The first such pile goes first.
func (f *forecast) clearPiles() {
	for v := f.v; ; {
		moving := uint16(f.able >> headPlaced)
		if !v.RunMoves() {
			moving = f.canMoveSingly(moving)
		}
		able := moving | uint16(f.able>>topFree)&uint16(f.able>>topReady)
		if able == 0 {
			return
		}
		pile := uint(bits.TrailingZeros16(able)) % engine.MaxPiles
		p := &f.piles[pile]
		from, left := int(p.from), int(p.from)
		if moving>>pile&1 != 0 {
			f.take(p.key)
		} else {
			f.take(p.childKey)
			f.send(p.top)
			left = int(p.to)
		}
		if left == from {
			f.outcomes[f.bottom[pile]+uint8(from)] = f.now
			from--
		}
		f.forget(pile)
		if left == 0 {
			f.offer(spaceKey)
			continue
		}
		cards := v.Pile(int(pile))
		for from > 0 && v.Fits(cards[from], cards[from-1]) {
			from--
		}
		f.show(pile, cards[from], cards[left-1], from, left-1)
		if f.awaited.Has(p.top) {
			f.refresh()
		}
	}
}
