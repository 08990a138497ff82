package macro

import "github.com/patience/patience/engine"

// A Trail is the positions that a line of real moves goes through, for a [Path] to follow.
//
// A path sends safe cards home at once, and so may be ahead of the moves. It has passed a
// position once every card is at least as far on its way.
type Trail struct {
	tallies []tally
	moves   []Choice // that lead to each, with no way of freezing cards
}

// NewTrail returns the trail of some legal moves from s.
func NewTrail(s engine.State, moves []engine.Move) *Trail {
	tree, t := Tree{shares: true}, new(Trail)
	tree.setRoot(&s.View)
	for _, m := range moves {
		from, move := m.From(), Choice{from: m.From(), card: s.Moved(m), home: m.To() == engine.Foundation}
		switch {
		case s.Reversible(m):
			s.Do(m)
			continue
		case m == engine.Redeal:
			move.from = engine.Stock
		case from.IsPile() && move.home && (s.Run(int(from)) > 1 || len(s.Pile(int(from))) == 1 && s.Fills(move.card)):
			move.from = anyLoose
		}
		s.Do(m)
		t.tallies, t.moves = append(t.tallies, tree.tallyOf(&s.View)), append(t.moves, move)
	}
	return t
}

// Len returns the number of positions, which are those after the moves that cannot be taken back.
func (t *Trail) Len() int { return len(t.tallies) }

// Next returns the first position, from one on, that the path has not passed.
func (t *Trail) Next(p *Path, from int) int {
	for from < len(t.tallies) && p.at.passed(&t.tallies[from]) {
		from++
	}
	return from
}

// Distance grades how unlike a position of the trail the path's is, in where its cards are frozen.
func (t *Trail) Distance(p *Path, at int) (sum int) {
	for i, frozen := range t.tallies[at].frozen {
		sum += max(int(frozen)-int(p.at.frozen[i]), int(p.at.frozen[i])-int(frozen))
	}
	return sum
}

// Toward returns the path's offers that make the move to a position of the trail, or all of
// them if there is no choice but to send a safe card home.
func (t *Trail) Toward(p *Path, at int) (offers []Offer) {
	var forced bool
	if p.tree.forced, forced = p.tree.moveChoices(p.tree.forced[:0], &p.at.tally); forced {
		return p.offers
	}
	move := t.moves[at]
	for _, o := range p.offers {
		from := o.from
		if p.at.takesLoose(o.Choice) {
			from = anyLoose
		}
		if (Choice{from: from, card: o.card, home: o.home}) == move {
			offers = append(offers, o)
		}
	}
	return offers
}

// Key tells apart the positions that a path comes to.
func (p *Path) Key() uint64 { return p.tree.digest(&p.at) + uint64(p.at.hidden) }

// passed reports whether every card is at least as far on its way in t as in the other.
func (t *tally) passed(other *tally) bool {
	for i, fixed := range t.fixed {
		if fixed > other.fixed[i] {
			return false
		}
	}
	switch {
	case other.home[0]&^t.home[0] != 0, other.home[1]&^t.home[1] != 0:
		return false
	case t.end+t.hidden == 0: // no card is left to draw or to redeal
		return true
	case t.hidden > other.hidden, t.redeals > other.redeals:
		return false
	}
	return within(t.talon[:t.end], other.talon[:other.end]) && within(t.talon[t.waste:t.end], other.talon[other.waste:other.end])
}

// within reports whether leaving out some of all gives the cards, in their order.
func within(cards, all []engine.Card) bool {
	for _, c := range all {
		if len(cards) > 0 && cards[0] == c {
			cards = cards[1:]
		}
	}
	return len(cards) == 0
}
