package env

import (
	"fmt"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grouped"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/suggest"
)

// An Observation names a way to describe a position to a network.
type Observation string

// The observations.
const (
	// ObservationDense is the tensor of [Dense].
	ObservationDense Observation = "dense"
	// ObservationBuried is the tensor of [Buried].
	ObservationBuried Observation = "buried"
	// ObservationCards is the row of a [CardsSpace].
	ObservationCards Observation = "cards"
	// ObservationFeatures is a row of tokens, with the groups of features that the shipped value networks read; see [TokenPad].
	ObservationFeatures Observation = "features"
	// ObservationSparse is a row of tokens, with those of the function [Features] as one group.
	ObservationSparse Observation = "sparse"
)

// ParseObservation returns the observation of the given name.
func ParseObservation(name string) (Observation, error) {
	return suggest.OneOf("observation", name, ObservationDense, ObservationBuried, ObservationCards, ObservationFeatures, ObservationSparse)
}

// An ObservationSpace describes one of a game's observations.
type ObservationSpace struct {
	kind          Observation
	cards         CardsSpace
	rows, columns int // rows is 0 for a single row
	limit         int
}

// Space describes the observation for a game. It must be one of the constants.
func (o Observation) Space(game *engine.Game) ObservationSpace {
	s := ObservationSpace{kind: o, cards: NewCardsSpace(game)}
	switch o {
	case ObservationDense:
		s.rows, s.columns = NewDenseSpace(game).Rows(), DenseWidth
	case ObservationBuried:
		s.rows, s.columns = NewDenseSpace(game).Rows(), BuriedWidth
	case ObservationCards:
		s.columns, s.limit = s.cards.Len(), engine.CardLimit
	case ObservationFeatures:
		s.columns, s.limit = framing+grouped.Bound(game), TokenFeature+grouped.Count()
	case ObservationSparse:
		s.columns, s.limit = framing+1+MaxFeatures, TokenFeature+NumFeatures
	}
	return s
}

// Observation names the observation.
func (s ObservationSpace) Observation() Observation { return s.kind }

// Shape returns the sizes of an observation's dimensions.
func (s ObservationSpace) Shape() []int {
	if s.rows == 0 {
		return []int{s.columns}
	}
	return []int{s.rows, s.columns}
}

// Len returns the number of an observation's values.
func (s ObservationSpace) Len() int { return max(s.rows, 1) * s.columns }

// Limit returns the number of distinct cards or tokens, which is the size of an embedding for them. It
// is 0 for a tensor, whose values are from 0 to 1.
func (s ObservationSpace) Limit() int { return s.limit }

// New returns a buffer for n observations.
func (s ObservationSpace) New(n int) *Observations {
	o := &Observations{Space: s}
	o.Resize(n)
	return o
}

// Observations are a buffer for those of a space, one after another. Only the slice of their type is used.
type Observations struct {
	Space  ObservationSpace
	Floats []float32 // of a tensor
	Cards  []uint8
	Tokens []int32
}

// Len returns the number of observations.
func (o *Observations) Len() int { return o.values() / max(o.Space.Len(), 1) }

func (o *Observations) values() int {
	switch {
	case o.Space.rows > 0:
		return len(o.Floats)
	case o.Space.kind == ObservationCards:
		return len(o.Cards)
	}
	return len(o.Tokens)
}

// Resize makes the buffer hold n observations, in the same memory if that has room. What it held is void.
func (o *Observations) Resize(n int) {
	switch n *= o.Space.Len(); {
	case o.Space.rows > 0:
		o.Floats = slices.Grow(o.Floats[:0], n)[:n]
	case o.Space.kind == ObservationCards:
		o.Cards = slices.Grow(o.Cards[:0], n)[:n]
	default:
		o.Tokens = slices.Grow(o.Tokens[:0], n)[:n]
	}
}

// check reports a buffer that is not for n positions of game.
func (o *Observations) check(game *engine.Game, n int) error {
	switch own := o.Space.cards.game; {
	case o.Space.Len() == 0 || own != game && own.Hash() != game.Hash():
		return fmt.Errorf("the observations' space is not one of %s", game.Name())
	case o.values() != n*o.Space.Len():
		return fmt.Errorf("the observations hold %d values, not %d", o.values(), n*o.Space.Len())
	}
	return nil
}

// Write makes the observation at index i that of v.
func (o *Observations) Write(i int, v *engine.View) {
	switch at := i * o.Space.Len(); o.Space.kind {
	case ObservationDense:
		Dense(o.Floats[at:], v)
	case ObservationBuried:
		Buried(o.Floats[at:], v)
	case ObservationCards:
		o.Space.cards.write(o.Cards[at:], v)
	default:
		w := writers.Get().(*tokenWriter)
		w.position = w.tree.Reset(v)
		w.write(o, i, &w.tree, &w.position, v)
		writers.Put(w)
	}
}

// WritePosition makes the observation at index i that of a position of package agents/macro. The
// tree's ResetShown must have begun it, unless the observation is [ObservationFeatures].
func (o *Observations) WritePosition(i int, tree *macro.Tree, p *macro.Position) {
	w := writers.Get().(*tokenWriter)
	if o.Space.kind == ObservationFeatures {
		w.write(o, i, tree, p, nil)
	} else {
		o.Write(i, tree.Show(&w.view, p))
	}
	writers.Put(w)
}

// Observe makes the observation at index i of dst that of the present position.
func (e *Env) Observe(dst *Observations, i int) {
	// An environment remembers its last tensor, which makes the next one quicker.
	switch kind := dst.Space.kind; {
	case kind == ObservationDense:
		e.Dense(dst.Floats[i*dst.Space.Len():])
	case kind == ObservationBuried:
		e.Buried(dst.Floats[i*dst.Space.Len():])
	case !e.started && kind != ObservationCards:
		clear(dst.Tokens[i*dst.Space.Len():][:dst.Space.Len()])
	case kind == ObservationFeatures && e.macro != nil:
		tree, p := e.macro.path.At()
		dst.WritePosition(i, tree, p)
	default:
		dst.Write(i, e.View())
	}
}
