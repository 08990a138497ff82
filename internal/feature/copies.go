package feature

import "github.com/patience/patience/engine"

// Copies is [engine.Copies] for a hot loop. The compiler keeps a struct in registers, but copies an array
// through memory, and reading both words at once just after writing one stalls the processor.
type Copies struct{ First, Second engine.CardSet }

// Both converts copies.
func Both(c *engine.Copies) Copies { return Copies{c[0], c[1]} }

// Add returns s with one more copy of each of the cards.
func (s Copies) Add(cards engine.CardSet) Copies { return s.Plus(Copies{First: cards}) }

// Remove returns s with one copy fewer of each of the cards.
func (s Copies) Remove(cards engine.CardSet) Copies {
	return Copies{s.First &^ (cards &^ s.Second), s.Second &^ cards}
}

// Plus returns the copies of both.
func (s Copies) Plus(other Copies) Copies {
	return Copies{s.First | other.First, s.Second | other.Second | s.First&other.First}
}

// Ready is [engine.Copies.Ready].
func (s Copies) Ready(sent engine.CardSet) engine.CardSet {
	return s.First.Reach()&^sent | s.Second.Reach()
}
