package macro

import (
	"slices"

	"github.com/patience/patience/engine"
)

// An arranger puts the mobile cards of a real position where they are to freeze.
type arranger struct {
	mover
	log    []loggedEdit
	played []playedChoice
	// viable holds, for each edit, the seatings after it that allow all the later edits
	// of its rank. They are parts of store.
	viable         [][]seating
	store, scratch []seating

	seating [engine.King + 1]seating // of the real position, by rank
	stub    [engine.MaxPiles]int     // the cards of each pile that must stay
}

type playedChoice struct {
	Choice
	before    tally
	firstEdit int
}

// arrange plays choices of a game with chains in t and in the mover's position, of which t
// is the tally. Now that the choices are known, it settles which suit each frozen slot was
// to have.
func (g *Tree) arrange(m mover, t *tally, choices []Choice) {
	a := &g.arranger
	a.mover, a.log, a.played = m, a.log[:0], a.played[:0]
	for rank := range a.seating {
		a.seating[rank] = g.suits.sets[t.suits[rank]].seatings[0] // a real position has but one
	}
	g.log = &a.log
	for _, s := range choices {
		g.advance(t, s, func(before *tally, s Choice) { a.played = append(a.played, playedChoice{s, *before, len(a.log)}) })
	}
	g.log = nil
	g.findViable(t)

	for i := range a.played {
		s, end := &a.played[i], len(a.log)
		if i+1 < len(a.played) {
			end = a.played[i+1].firstEdit
		}
		for pile := range a.stub {
			a.stub[pile] = int(s.before.fixed[pile] + s.before.frozen[pile])
		}
		a.follow(s.firstEdit, end)
		switch {
		case s.from == anyLoose:
			a.sendHome(a.findMobile(s.card))
		case s.from.IsPile() && s.home:
			a.sendHome(int(s.from), a.stub[s.from])
		default:
			a.play(&s.before, s.Choice)
		}
	}
}

// findViable works back through the log from the best seatings of the last tally.
func (g *Tree) findViable(last *tally) {
	a := &g.arranger
	a.viable, a.store = slices.Grow(a.viable[:0], len(a.log))[:len(a.log)], a.store[:0]
	var later [engine.King + 1][]seating
	for i := range slices.Backward(a.log) {
		e := &a.log[i]
		if later[e.rank] == nil {
			start := len(a.store)
			a.store = g.bestSeatings(a.store, last, e.rank)
			later[e.rank] = a.store[start:]
		}
		a.viable[i] = later[e.rank]
		start := len(a.store)
		for _, s := range e.before.seatings {
			if len(a.options(i, s)) > 0 {
				a.store = append(a.store, s)
			}
		}
		later[e.rank] = a.store[start:]
	}
}

// bestSeatings appends those seatings of a rank that leave mobile the cards nearest to
// going home.
func (g *Tree) bestSeatings(dst []seating, t *tally, rank int) []seating {
	set, start, most := g.suits.sets[t.suits[rank]], len(dst), 0
	for _, s := range set.seatings {
		urgency := 0
		for suit := range engine.Suit(engine.NumSuits) {
			// The first copy that is left goes to the first foundation that lacks one.
			c, mobile := engine.NewCard(rank, suit), set.numMobile(s, suit)
			for _, home := range t.home {
				if mobile > 0 && !home.Has(c) {
					nearness := engine.King - rank + home.Height(suit)
					urgency, mobile = urgency+nearness*nearness, mobile-1
				}
			}
		}
		if urgency > most {
			dst, most = dst[:start], urgency
		}
		if urgency == most {
			dst = append(dst, s)
		}
	}
	return dst
}

// options returns the viable seatings that an edit of the log can make of s. They are
// valid until the next call.
func (a *arranger) options(edit int, s seating) []seating {
	e := &a.log[edit]
	a.scratch = slices.DeleteFunc(e.before.after(a.scratch[:0], s, e.edit), func(s seating) bool {
		_, ok := slices.BinarySearch(a.viable[edit], s)
		return !ok
	})
	return a.scratch
}

// follow carries out a range of the log's edits.
func (a *arranger) follow(from, to int) {
	for i := from; i < to; i++ {
		e := a.log[i]
		options := a.options(i, a.seating[e.rank])
		a.seating[e.rank] = options[0]
		if e.pile < 0 {
			continue
		}
		// The card that already lies there will do, if it is viable.
		cards, height := a.Pile(e.pile), a.stub[e.pile]
		if k := slices.IndexFunc(options, func(s seating) bool {
			return len(cards) > height && cards[height].Suit() == s.suit(e.slot)
		}); k >= 0 {
			a.seating[e.rank] = options[k]
			a.stub[e.pile]++
			continue
		}
		// A card that is not yet mobile is the choice's own. It will find this pile
		// to be the only one that takes it.
		c := engine.NewCard(e.rank, options[0].suit(e.slot))
		if _, found := a.findMobile(c); found > 0 {
			a.cut(e.pile, height)
			pile, at := a.findMobile(c)
			a.cut(pile, at)
			a.do(engine.NewMove(engine.Place(pile), engine.Place(e.pile), 1))
			a.stub[e.pile]++
		}
	}
}

// findMobile returns the pile and height of the least covered copy of c that is
// above a stub. The height is 0 if there is none.
func (a *arranger) findMobile(c engine.Card) (pile, height int) {
	for i := range a.NumPiles() {
		if k := slices.Index(a.Pile(i)[a.stub[i]:], c); k >= 0 && (height == 0 || a.Top(i).Rank() > a.Top(pile).Rank()) {
			pile, height = i, a.stub[i]+k+1
		}
	}
	return pile, height
}
