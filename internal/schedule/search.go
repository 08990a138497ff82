package schedule

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/sat"
)

const (
	maxLemmas = 12 // that one order gives rise to
	// Each order is sought near the last, but after so many the search tries elsewhere.
	ordersPerGuess = 16
)

// A Search is the conditions on a win from the root of a tree, and the last order that met them. It is for one goroutine.
type Search struct {
	*sat.Solver
	tree *macro.Tree
	root *engine.View

	cards []*card
	kinds []*kind
	byKey [engine.CardLimit]kind
	piles [][]*card
	draws []sat.Event               // at which the cards of the waste and the stock leave, as they lie
	talon [engine.CardLimit][]*card // of the waste and the stock by face, as they leave in the last order
	// homes has, by face, the events at which a first and a second copy go home: start if one is there already.
	homes   [engine.CardLimit][]sat.Event
	moments map[moment]sat.Event
	// untried, unless it is true, stands for the guesses that steer away from orders that could not be played.
	// It is only ever assumed, so no proof rests on them.
	untried sat.Lit

	orders int // that have been found
	rng    rand.PCG
	order  []sat.Event
	time   []int // by event, its place in the order
}

// Fits reports whether a position can be searched.
func Fits(v *engine.View) bool { return v.Fillers() == 0 && v.Hidden() == 0 }

// Next looks for an order, for up to so much work, and plays it. It returns the choices of a win, or reports
// that there is none. With neither, the next call goes on.
func (s *Search) Next(work int) (win []macro.Choice, lost bool) {
	switch answer := s.Solve(work, s.untried); {
	case answer == sat.Undecided:
		return nil, false
	case answer == sat.Refuted && s.untried == sat.True:
		return nil, true
	case answer == sat.Refuted:
		s.untried = sat.True
		return nil, false
	}
	s.read()
	win, stuck := s.follow()
	if win != nil {
		return win, false
	}
	breaches := s.breaches()
	if len(breaches) == 0 || s.time[breaches[0].at] > stuck {
		s.avoid(stuck)
	}
	for _, b := range breaches[:min(len(breaches), maxLemmas)] {
		if s.Events()+engine.King <= sat.MaxEvents {
			s.forbid(b)
		}
	}
	if s.orders++; s.orders%ordersPerGuess == 0 {
		s.guess(60)
	}
	return nil, false
}

// guess has the solver first try an order in which the piles, the talon and the foundations all advance
// evenly, from 0 to about 100. Each pile and each face's going home is put off at random, by up to so much.
func (s *Search) guess(noise uint64) {
	times := make([]int, s.Events())
	for _, pile := range s.piles {
		delay := int(s.rng.Uint64() % (noise + 1))
		for i, c := range pile {
			times[c.bare] = delay + 100*(len(pile)-i)/len(pile)
			times[c.leaves] = times[c.bare]
		}
	}
	for i, e := range s.draws {
		times[e] = 100 * i / len(s.draws)
	}
	for face := range s.root.Cards().All() {
		delay := int(s.rng.Uint64() % (noise + 1))
		for _, e := range s.homes[face] {
			times[e] = delay + 10*face.Rank()
		}
	}
	s.Prefer(times)
}

// read takes the order from a solution.
func (s *Search) read() {
	s.order, s.time = s.order[:0], s.time[:0]
	for e := range sat.Event(s.Events()) {
		s.order, s.time = append(s.order, e), append(s.time, s.Rank(e))
	}
	slices.SortStableFunc(s.order, func(a, b sat.Event) int { return cmp.Compare(s.time[a], s.time[b]) })
	for i, e := range s.order {
		s.time[e] = i
	}
	for _, c := range s.cards {
		c.wentDirect, c.homeAt = s.Holds(c.direct), s.time[s.homes[c.face][0]]
		if !s.Holds(c.first) {
			c.homeAt = s.time[s.homes[c.face][1]]
		}
	}
	for _, twins := range s.talon {
		slices.SortFunc(twins, func(a, b *card) int { return s.time[a.leaves] - s.time[b.leaves] })
	}
	for _, k := range s.kinds {
		k.lastFree = append(k.lastFree[:0], 0, 1)
		for now := 2; now < len(s.order); now++ {
			k.lastFree = append(k.lastFree, k.lastFree[now-1])
			if k.number(func(c *card) bool { return s.time[c.exposed] < now && now <= c.homeAt }) > s.loose(k.children, now) {
				k.lastFree[now] = now
			}
		}
	}
}

// loose returns the number of cards of a kind that have left their places and are not home, just before a time.
func (s *Search) loose(k *kind, now int) int {
	return k.number(func(c *card) bool { return s.time[c.leaves] < now && now <= c.homeAt })
}

// avoid guesses that the event at which play got stuck needs a free card of a lower kind, or else must come sooner.
func (s *Search) avoid(stuck int) {
	if s.untried == sat.True {
		s.untried = s.NewLit()
	}
	e, ways := s.order[stuck], []sat.Lit{s.untried.Not()}
	for _, d := range s.order[max(1, stuck-3):stuck] {
		ways = append(ways, s.Before(e, d))
	}
	moved := s.cards[slices.IndexFunc(s.cards, func(c *card) bool { return c.leaves == e && !c.inRun || c.homeAt == stuck })]
	for k := s.kindOf(moved.face).children; k.children != nil; k = k.children {
		if k.lastFree[stuck] < stuck && s.loose(k.children, stuck) > 0 {
			ways = append(ways, s.NewLit())
			s.free(k, e, ways[len(ways)-1].Not())
		}
	}
	s.Add(ways...)
}
