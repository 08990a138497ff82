// Package grouped describes a position by the groups of features that the value
// network reads: a group for each pile, for each suit, for each key (the cards that
// share their parents), and a few for the position as a whole.
//
// All are relations between cards, so they are the same for every suit and have a
// meaning under any rules.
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
type Encoder struct {
	analysis
	input buffer
}

// Encode returns the features of p, in the form that the pooled network reads. They are valid until
// the next call.
func (e *Encoder) Encode(tree *macro.Tree, p *macro.Position) []uint16 {
	e.look(tree, p)
	out := list{input: &e.input}
	out = e.piles(out)
	out = e.suits(out)
	out = e.keys(out)
	out = e.whole(out)
	return e.input[:out.n]
}

// A buffer has room for a whole quad at its last place.
type buffer [maxLen + 4]uint16

// A list is an input under construction. It is passed by value, so that it stays in registers.
type list struct {
	input *buffer
	n     int
}

// put adds the first n features of a quad.
func (l list) put(q feature.Quad, n int) list {
	q.Put((*[4]uint16)(l.input[uint(l.n)%maxLen:]))
	l.n += n
	return l
}

func (l list) add(feature int) list {
	l.input[uint(l.n)%maxLen] = uint16(feature)
	l.n++
	return l
}

// begin leaves room for a count, and returns its place.
func (l list) begin() (list, int) { return l.add(0), l.n }

// end closes the group that began at start, and counts it for the kind that began at kind.
func (l list) end(kind, start int) {
	l.input[uint(start)%maxLen] = uint16(l.n - start - 1)
	l.input[uint(kind)%maxLen]++
}
