package macro

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// A mover plays choices of the tally game in a real position, with the reversible
// moves that they need. It tries the plain ways only, so it may fail at a choice
// that could be played.
type mover struct {
	*engine.View
	line *[]engine.Move // receives the moves, unless it is nil
}

// play plays a choice from t, which is the position's tally. If it reports false,
// the position is spoilt.
func (m mover) play(t *tally, choice Choice) bool {
	switch choice.from {
	case engine.Stock:
		if m.StockLen() > 0 {
			m.do(engine.Draw)
		} else {
			m.do(engine.Redeal)
		}
		return true
	case engine.Waste:
		to := engine.Foundation
		if !choice.home {
			to = m.targetOf(choice)
			if !to.IsPile() {
				return false
			}
		}
		m.do(engine.NewMove(engine.Waste, to, 1))
	case anyLoose:
		if pile, height := m.find(choice.card); !m.sendHome(pile, height) {
			return false
		}
	default:
		pile, height := int(choice.from), int(t.fixed[choice.from])
		if choice.home && !m.sendHome(pile, height) || !choice.home && !m.loosen(pile, height, choice) {
			return false
		}
	}
	m.gather()
	return true
}

func (m mover) do(move engine.Move) {
	m.Do(move)
	if m.line != nil {
		*m.line = append(*m.line, move)
	}
}

// find returns the pile and height of the least covered loose copy of c.
func (m mover) find(c engine.Card) (pile, height int) {
	least := engine.King
	for i := range m.NumPiles() {
		cards, above := m.Pile(i), c.Rank()-m.Top(i).Rank()
		if above < 0 || above >= min(least, m.Run(i)) || cards[len(cards)-1-above] != c {
			continue
		}
		if above < m.Run(i)-1 || m.Run(i) == len(cards) && m.Fills(c) {
			pile, height, least = i, len(cards)-above, above
		}
	}
	return pile, height
}

// targetOf returns the pile that a choice names if it still takes the card, or else any that does.
func (m mover) targetOf(choice Choice) engine.Place {
	if choice.parent > 0 && m.ParentPiles(choice.card)>>(choice.parent-1)&1 != 0 {
		return engine.Place(choice.parent - 1)
	}
	return m.target(choice.card)
}

// target returns a pile that takes c, or [engine.Foundation] if none does. Of
// several parents it covers the one that is furthest from going home.
func (m mover) target(c engine.Card) engine.Place {
	best, furthest := engine.Foundation, -engine.King
	for piles := m.ParentPiles(c); piles != 0; piles &= piles - 1 {
		i := bits.TrailingZeros16(piles)
		high, low := m.Foundations(m.Top(i).Suit())
		if high > c.Rank() {
			high = low
		}
		if -high > furthest {
			best, furthest = engine.Place(i), -high
		}
	}
	if piles := m.Targets(c); !best.IsPile() && piles != 0 {
		return engine.Place(bits.TrailingZeros16(piles))
	}
	return best
}

func (m mover) sendHome(pile, height int) bool {
	if !m.cut(pile, height) {
		return false
	}
	m.do(engine.NewMove(engine.Place(pile), engine.Foundation, 1))
	return true
}

// loosen moves the choice's card, at a height to another pile, with its run if it can.
func (m mover) loosen(pile, height int, choice Choice) bool {
	for {
		n := len(m.Pile(pile)) - height + 1
		if m.tryCarry(pile, n, m.targetOf(choice)) {
			return true
		}
		if n == 1 || !m.shed(pile, n-1) {
			return false
		}
	}
}

// cut moves away the cards above a height.
func (m mover) cut(pile, height int) bool {
	for len(m.Pile(pile)) > height {
		if !m.shed(pile, len(m.Pile(pile))-height) {
			return false
		}
	}
	return true
}

// shed moves up to n cards off a pile, as many as it can, to a parent or failing
// that to a space.
func (m mover) shed(pile, n int) bool {
	cards := m.Pile(pile)
	for _, toSpace := range [...]bool{false, true} {
		for k := n; k > 0; k-- {
			c := cards[len(cards)-k]
			if toSpace == (m.ParentPiles(c) == 0) && m.tryCarry(pile, k, m.target(c)) {
				return true
			}
		}
	}
	return false
}

// gather empties the piles that are one loose run with a parent to go to.
func (m mover) gather() {
	for again := m.FillsAny(); again; {
		again = false
		for i := range m.NumPiles() {
			if cards := m.Pile(i); len(cards) > 0 && m.Run(i) == len(cards) && m.ParentPiles(cards[0]) != 0 {
				again = m.tryCarry(i, len(cards), m.target(cards[0])) || again
			}
		}
	}
}

// tryCarry moves the top n cards of a pile to a target of theirs, if the spaces allow.
func (m mover) tryCarry(pile, n int, to engine.Place) bool {
	if !to.IsPile() {
		return false
	}
	var spaces uint16
	if m.FillsAny() {
		spaces = m.EmptyPiles() &^ (1 << to)
	}
	if !m.RunMoves() && n > 1<<bits.OnesCount16(spaces) {
		return false
	}
	m.carry(engine.Place(pile), to, n, spaces)
	return true
}

// carry moves a run of n cards by way of the spaces, each of which doubles the
// length that single moves can carry.
func (m mover) carry(from, to engine.Place, n int, spaces uint16) {
	if n == 1 || m.RunMoves() {
		m.do(engine.NewMove(from, to, n))
		return
	}
	via, others := engine.Place(bits.TrailingZeros16(spaces)), spaces&(spaces-1)
	mostByOthers := 1 << bits.OnesCount16(others)
	upper := max(1, n-mostByOthers)
	m.carry(from, via, upper, others)
	m.carry(from, to, n-upper, others)
	m.carry(via, to, upper, others)
}
