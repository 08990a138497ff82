package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
)

// ErrIllegalMove is wrapped by the error for a move that the rules forbid.
var ErrIllegalMove = errors.New("illegal move")

// A State is a whole position: the player's [View], and the order of the hidden
// stock. The methods that it takes from View know nothing of that order.
type State struct {
	View
	order [MaxCards]Card // the hidden stock, next card last
}

// Apply plays m. If m is illegal, it returns an error and changes nothing.
func (s *State) Apply(m Move) error {
	if !s.Legal(m) {
		return fmt.Errorf("%w %v", ErrIllegalMove, m)
	}
	s.Do(m)
	return nil
}

// Do plays m, which must be legal. It saves a search the check in [State.Apply].
func (s *State) Do(m Move) {
	turns := m == Draw && s.hiddenLen > 0
	s.View.Do(m)
	if turns {
		c := s.order[s.hiddenLen]
		s.order[s.hiddenLen] = NoCard
		s.talon[s.wasteLen-1] = c
		s.unseen.Remove(c)
	}
}

// Reveal lets the player know the stock's order, for thoughtful play.
func (s *State) Reveal() {
	for i, c := range s.order[:s.hiddenLen] {
		s.talon[MaxCards-1-i] = c
	}
	s.knownLen += s.hiddenLen
	s.hiddenLen, s.unseen, s.order = 0, Copies{}, [MaxCards]Card{}
}

// Foresee gives the cards that are still unseen in a later state of the same game the order that they have there.
func (s *State) Foresee(later *State) { copy(s.order[:], later.order[:later.hiddenLen]) }

// hide makes c the hidden stock's card at index i from the bottom.
func (s *State) hide(i int, c Card) {
	s.order[i] = c
	s.unseen.Add(c)
}

// Sample returns one of the states that the view may be of, each as likely as
// any other: the unseen cards are sorted, then shuffled by rng.
func (v *View) Sample(rng *rand.Rand) State {
	s := State{View: *v}
	n := 0
	for _, set := range v.unseen {
		for c := range set.All() {
			j := rng.IntN(n + 1)
			s.order[n] = s.order[j]
			s.order[j] = c
			n++
		}
	}
	// Unseen cards beyond the stock's are those that View.Do drew face down.
	for i := 0; n > int(s.hiddenLen); i++ {
		if s.talon[i] == FaceDown {
			n--
			s.talon[i], s.order[n] = s.order[n], NoCard
			s.unseen.Remove(s.talon[i])
		}
	}
	return s
}
