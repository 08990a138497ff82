package grouped

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/feature"
	"github.com/patience/patience/internal/macro"
)

// Version rises whenever a position would be described otherwise. Version 1 is the
// environment's sparse features.
const Version = 2

// maxLen bounds the length of an input, and is a power of two.
const maxLen = 2048

// Bound returns a length that no input of a game exceeds.
func Bound(game *engine.Game) int {
	const ofPile, ofSuit, ofKey, ofKing, ofWhole = 8, 3 + stages, 8, 1, 28
	// A fixed card has the most: five in its pile's group and one in its suit's, and three more where it is dug for.
	r, ofCard, keys := game.Rules(), 6, 0
	if macro.Freezes(r) {
		ofCard += 3
	}
	switch r.Build {
	case engine.AnySuit:
		keys = engine.King
	case engine.AlternateColours:
		keys = 2 * engine.King
	case engine.SameSuit:
	}
	return ofCard*game.NumCards() + ofPile*game.NumPiles() + ofSuit*engine.NumSuits + ofKey*keys + ofKing*game.NumCards()/engine.King + ofWhole
}

// An Encoder describes positions, for one goroutine.
type Encoder struct{ analysis }

// Encode returns the features of p, in the form that the pooled network reads. They are valid until
// the next call.
func (e *Encoder) Encode(tree *macro.Tree, p *macro.Position) []uint16 {
	e.look(tree, p)
	return e.input[:e.whole(e.keys(e.suits(e.piles(0)), ofKeys))]
}

// A cursor is the place in the input that is written next. It is passed by value, so that it stays in a register.
type cursor uint

func (s *analysis) add(at cursor, feature int) cursor {
	s.input[at%maxLen] = uint16(feature)
	return at + 1
}

// put adds the first n features of a quad.
func (s *analysis) put(at cursor, q feature.Quad, n int) cursor {
	q.Put((*[4]uint16)(s.input[at%maxLen:]))
	return at + cursor(n)
}

// end closes a group, whose length goes to the place that was left at its start.
func (s *analysis) end(start, at cursor) cursor {
	s.add(start, int(at-start-1))
	return at
}
