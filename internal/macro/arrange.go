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
	// viable holds, for each edit, the assignments after it that allow all the later edits
	// of its rank. They are parts of store.
	viable         [][]assignment
	store, scratch []assignment

	actual  [engine.King + 1]assignment // of the real position, by rank
	staying [engine.MaxPiles]int        // the cards of each pile that must stay
}

type playedChoice struct {
	Choice
	before    tally
	firstEdit int
}

// arrange plays choices of a game with chains in t and in the mover's position, of which t
// is the tally. Now that the choices are known, it settles which suit each frozen slot was
// to have.
func (tree *Tree) arrange(m mover, t *tally, choices []Choice, ends ending) {
	a := &tree.arranger
	a.mover, a.log, a.played = m, a.log[:0], a.played[:0]
	for rank := range a.actual {
		a.actual[rank] = tree.suits.at(t.suits[rank]).assignments[0] // a real position has but one
	}
	tree.log = &a.log
	for _, choice := range choices {
		tree.advance(t, choice, func(before *tally, choice Choice) {
			a.played = append(a.played, playedChoice{choice, *before, len(a.log)})
		})
	}
	tree.log = nil
	tree.findViable(t, ends)

	for i := range a.played {
		choice, end := &a.played[i], len(a.log)
		if i+1 < len(a.played) {
			end = a.played[i+1].firstEdit
		}
		for pile := range a.staying {
			a.staying[pile] = int(choice.before.fixed[pile] + choice.before.frozen[pile])
		}
		a.follow(choice.firstEdit, end)
		switch {
		case choice.from == anyLoose:
			a.sendHome(a.findMobile(choice.card))
		case choice.from.IsPile() && choice.home:
			a.sendHome(int(choice.from), a.staying[choice.from])
		default:
			a.play(&choice.before, choice.Choice)
		}
	}
}

// An ending appends the assignments of a rank that a line to a tally may end with.
type ending func(dst []assignment, t *tally, rank int) []assignment

// findViable works back through the log from the ends of the last tally.
func (tree *Tree) findViable(last *tally, ends ending) {
	a := &tree.arranger
	a.viable, a.store = slices.Grow(a.viable[:0], len(a.log))[:len(a.log)], a.store[:0]
	var later [engine.King + 1][]assignment
	for i := range slices.Backward(a.log) {
		e := &a.log[i]
		if later[e.rank] == nil {
			start := len(a.store)
			a.store = ends(a.store, last, e.rank)
			later[e.rank] = a.store[start:]
		}
		a.viable[i] = later[e.rank]
		start := len(a.store)
		for _, s := range e.before.assignments {
			if len(a.options(i, s)) > 0 {
				a.store = append(a.store, s)
			}
		}
		later[e.rank] = a.store[start:]
	}
}

// bestAssignments appends those assignments of a rank that leave mobile the cards nearest to
// going home.
func (tree *Tree) bestAssignments(dst []assignment, t *tally, rank int) []assignment {
	set, start, most := tree.suits.at(t.suits[rank]), len(dst), 0
	for _, s := range set.assignments {
		urgency := t.urgency(rank, set.mobileIn(s))
		if urgency > most {
			dst, most = dst[:start], urgency
		}
		if urgency == most {
			dst = append(dst, s)
		}
	}
	return dst
}

// urgency grades how near to going home some cards of a rank are, given their number in each suit.
func (t *tally) urgency(rank int, cards [engine.NumSuits]uint8) (sum int) {
	for suit := range engine.Suit(engine.NumSuits) {
		// The first copy that is left goes to the first foundation that lacks one.
		c, left := engine.NewCard(rank, suit), cards[suit]
		for _, home := range t.home {
			if left > 0 && !home.Has(c) {
				nearness := engine.King - rank + home.Height(suit)
				sum, left = sum+nearness*nearness, left-1
			}
		}
	}
	return sum
}

// options returns the viable assignments that an edit of the log can make of s. They are
// valid until the next call.
func (a *arranger) options(edit int, s assignment) []assignment {
	e := &a.log[edit]
	a.scratch = slices.DeleteFunc(e.before.after(a.scratch[:0], s, e.edit), func(s assignment) bool {
		_, ok := slices.BinarySearch(a.viable[edit], s)
		return !ok
	})
	return a.scratch
}

// follow carries out a range of the log's edits.
func (a *arranger) follow(from, to int) {
	for i := from; i < to; i++ {
		e := a.log[i]
		options := a.options(i, a.actual[e.rank])
		a.actual[e.rank] = options[0]
		if e.pile < 0 {
			continue
		}
		// The card that already lies there will do, if it is viable.
		cards, height := a.Pile(e.pile), a.staying[e.pile]
		if k := slices.IndexFunc(options, func(s assignment) bool {
			return len(cards) > height && cards[height].Suit() == s.suit(e.slot)
		}); k >= 0 {
			a.actual[e.rank] = options[k]
			a.staying[e.pile]++
			continue
		}
		// A card that is not yet mobile is the choice's own. It will find this pile
		// to be the only one that takes it.
		c := engine.NewCard(e.rank, options[0].suit(e.slot))
		if _, found := a.findMobile(c); found > 0 {
			a.bring(c, e.pile)
		}
	}
}

// bring lays a mobile card on those of a pile that stay, and makes it stay too.
func (a *arranger) bring(c engine.Card, to int) {
	a.cut(to, a.staying[to])
	pile, at := a.findMobile(c)
	a.cut(pile, at)
	a.do(engine.NewMove(engine.Place(pile), engine.Place(to), 1))
	a.staying[to]++
}

// findMobile returns the pile and height of the least covered copy of c that is
// above those that stay. The height is 0 if there is none.
func (a *arranger) findMobile(c engine.Card) (pile, height int) {
	for i := range a.NumPiles() {
		if k := slices.Index(a.Pile(i)[a.staying[i]:], c); k >= 0 && (height == 0 || a.Top(i).Rank() > a.Top(pile).Rank()) {
			pile, height = i, a.staying[i]+k+1
		}
	}
	return pile, height
}
