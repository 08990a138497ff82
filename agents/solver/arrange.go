package solver

import (
	"slices"

	"github.com/patience/patience/engine"
)

// chainLine returns the moves that play steps of a game with chains. Now that the
// future is known, it settles which suit each frozen slot was to have.
func (g *game) chainLine(steps []step) (line []engine.Move) {
	var log []loggedEdit
	g.log = &log
	t := g.tallyOf(g.root)
	before, firstEdit := make([]tally, len(steps)), make([]int, len(steps)+1)
	for i, s := range steps {
		before[i], firstEdit[i] = t, len(log)
		g.do(&t, s)
	}
	g.log, firstEdit[len(steps)] = nil, len(log)

	v := *g.root
	a := arranger{mover: mover{&v, &line}, log: log, viable: viableSeatings(log)}
	a.follow(0, firstEdit[0])
	for i, s := range steps {
		for pile := range a.stub {
			a.stub[pile] = int(before[i].fixed[pile] + before[i].frozen[pile])
		}
		a.follow(firstEdit[i], firstEdit[i+1])
		switch {
		case s.from == anyLoose:
			a.sendHome(a.findMobile(s.card))
		case s.from.IsPile() && s.home:
			a.sendHome(int(s.from), a.stub[s.from])
		default:
			a.play(&before[i], s)
		}
	}
	return line
}

// viableSeatings returns, for each edit, the seatings after it that allow all the
// later edits of its rank.
func viableSeatings(log []loggedEdit) [][]seating {
	viable := make([][]seating, len(log))
	var later [engine.King + 1][]seating
	for rank := range later {
		later[rank] = []seating{0} // a won game has no slot
	}
	for i, e := range slices.Backward(log) {
		viable[i], later[e.rank] = later[e.rank], nil
		for _, s := range e.before.seatings {
			if len(e.options(s, viable[i])) > 0 {
				later[e.rank] = append(later[e.rank], s)
			}
		}
	}
	return viable
}

// options returns the viable seatings that the edit can make of s.
func (e loggedEdit) options(s seating, viable []seating) []seating {
	return slices.DeleteFunc(e.before.after(nil, s, e.edit), func(s seating) bool {
		_, ok := slices.BinarySearch(viable, s)
		return !ok
	})
}

// An arranger puts the mobile cards of a real position where they are to freeze.
type arranger struct {
	mover
	log     []loggedEdit
	viable  [][]seating
	seating [engine.King + 1]seating // of the real position, by rank
	stub    [engine.MaxPiles]int     // the cards of each pile that must stay
}

// follow carries out a range of the log's edits.
func (a *arranger) follow(from, to int) {
	for i := from; i < to; i++ {
		e := a.log[i]
		options := e.options(a.seating[e.rank], a.viable[i])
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
		// A card that is not yet mobile is the step's own. It will find this pile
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
