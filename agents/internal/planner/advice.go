package planner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
)

// So many rivals are searched, each with this share of the budget.
const maxRivals, rivalShare = 4, 20

// An Option is a way to go on from a position.
type Option struct {
	// Moves are the first macro move, and for the planner's own choice the rest of its line.
	Moves []engine.Move
	// Chance is that of a win. It is 1 or 0 only where Verdict says so, and else the network's estimate.
	Chance float64
	// Verdict is empty while cards are unseen.
	Verdict solver.Verdict
	// rest is the line that was planned after a rival's moves.
	rest []engine.Move
}

// Aim returns the index of the first move that cannot be taken back, which those before it only
// prepare, and the position in which it is played.
func (o Option) Aim(from *engine.View) (at engine.View, n int) {
	for at = *from; n+1 < len(o.Moves) && at.Reversible(o.Moves[n]); n++ {
		at.Do(o.Moves[n])
	}
	return at, n
}

// Advise returns the planner's line from v, which has no moves if none is of use, and then the best
// macro moves that begin otherwise.
func (p *Planner) Advise(v *engine.View, seed uint64) ([]Option, error) {
	if v.UnseenCards().Len() == 1 { // copies of one card have one order
		s := v.Sample(rand.New(rand.NewPCG(seed, 0)))
		s.Reveal()
		v = &s.View
	}
	options := []Option{p.steady(v, seed)}
	if options[0].Verdict == solver.Unwinnable || p.Err() != nil {
		return options, p.Err()
	}
	type rival struct {
		moves []engine.Move
		merit float32
	}
	var rivals []rival
	root := p.judge.Reset(v)
	for choice, next := range p.judge.Choices(&root) {
		merit := p.judge.Value(next).Merit()
		rivals = append(rivals, rival{p.judge.Line(nil, choice), merit})
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Compare(b.merit, a.merit) })
	other := New(p.judge.Net, p.budget/rivalShare, p.solver)
	other.Context = p.Context
	for _, r := range rivals {
		if len(options) > maxRivals {
			break
		}
		r.moves = direct(v, r.moves)
		if !slices.ContainsFunc(options, func(o Option) bool { return alike(v, o.Moves, r.moves) }) {
			options = append(options, other.option(v, r.moves, seed))
			p.judge.Err = cmp.Or(p.judge.Err, other.Err())
		}
	}
	slices.SortStableFunc(options[1:], func(a, b Option) int { return cmp.Compare(b.Chance, a.Chance) })
	if len(options) > 1 && options[0].Verdict == solver.Unknown && options[1].Verdict == solver.Winnable {
		// The search after a rival has found the win that the first one missed.
		options = options[1:]
		options[0].Moves = slices.Concat(options[0].Moves, options[0].rest)
	}
	return options, p.Err()
}

// steady returns the planner's option, in such a way that one who asks again after every move gets on. Positions
// that reversible moves join may have different plans, which can lead to each other. So it looks where
// asking again would lead, for as long as the budget lasts, and in a circle all keep to the plan of one.
func (p *Planner) steady(from *engine.View, seed uint64) Option {
	type plan struct {
		view engine.View
		Option
	}
	var plans []plan
	circle := -1
	for v, work := *from, 0; circle < 0; {
		if work > 2*p.budget {
			return plans[0].Option
		}
		o := p.option(&v, nil, seed)
		plans, work = append(plans, plan{v, o}), work+p.spent()
		if len(o.Moves) == 0 || !v.Reversible(o.Moves[0]) || !p.within(math.MaxInt) {
			return plans[0].Option
		}
		v.Do(o.Moves[0])
		circle = slices.IndexFunc(plans, func(other plan) bool { return other.view == v })
	}
	kept := slices.MaxFunc(plans[circle:], func(a, b plan) int {
		return cmp.Or(cmp.Compare(a.Chance, b.Chance), cmp.Compare(a.view.Hash(), b.view.Hash()))
	})
	for ; kept.view != *from; kept.Moves = kept.Moves[1:] {
		if len(kept.Moves) == 0 || !kept.view.Reversible(kept.Moves[0]) {
			return plans[0].Option
		}
		kept.view.Do(kept.Moves[0])
	}
	return kept.Option
}

// option plans afresh from a view or, if some moves are given, from where they lead.
func (p *Planner) option(from *engine.View, moves []engine.Move, seed uint64) Option {
	p.Reset(seed)
	v, o := after(from, moves), Option{Moves: moves}
	if v.WasteTop() == engine.FaceDown {
		at := p.judge.Reset(from)
		for choice, next := range p.judge.Choices(&at) {
			if choice.Card() == engine.NoCard {
				o.Chance = float64(p.judge.Value(next).Win)
			}
		}
		return o
	}
	line, expected := p.Plan(&v, math.MaxInt)
	o.Chance, o.rest = float64(expected.Win), slices.Clone(line)
	if moves == nil {
		o.Moves = direct(from, o.rest)
	}
	switch {
	case v.Hidden() > 0:
	case expected.Win == 1:
		o.Verdict = solver.Winnable
	case p.lost:
		o.Verdict, o.Chance = solver.Unwinnable, 0
	default:
		// The best line that was found loses, which says less than the network's first look.
		at := p.judge.Reset(&v)
		o.Verdict, o.Chance = solver.Unknown, float64(p.judge.Value(&at).Win)
	}
	return o
}

// alike reports whether two lines begin with the same move, or first make progress with the same card in the same way.
func alike(from *engine.View, a, b []engine.Move) bool {
	progress := func(line []engine.Move) (engine.Place, engine.Card, bool) {
		v, n := Option{Moves: line}.Aim(from)
		return line[n].From(), v.Moved(line[n]), line[n].To() == engine.Foundation
	}
	if len(a) == 0 || len(b) == 0 {
		return len(b) == 0
	}
	fromA, cardA, homeA := progress(a)
	fromB, cardB, homeB := progress(b)
	return a[0] == b[0] || fromA == fromB && cardA == cardB && homeA == homeB
}
