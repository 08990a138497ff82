package policynet

import (
	"cmp"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/buried"
)

// The observations that a network can read.
const (
	Dense = "dense"
	// Buried is the dense tensor with each row made longer by the planes of package buried.
	Buried = "buried"
	Cards  = "cards"
)

// versions are what a model records as its features, if it does not read the dense tensor alone.
var versions = map[string]int{Buried: 2, Cards: 3}

func observationOf(features int) string {
	for name, version := range versions {
		if version == features {
			return name
		}
	}
	return Dense
}

// Spaces describe what a network reads and what it scores. Package env has the
// values for a game, and the caller brings them, since env lies above this package.
type Spaces struct {
	Game *engine.Game
	// Observation is Dense, Buried or Cards.
	Observation string
	// Dense is the tensor's shape: a row for each place, and a last, global row.
	Dense interface {
		Len() int
		Rows() int
		Row(engine.Place) int
	}
	// Version is the version of the tensor's layout.
	Version int
	// Cards is the cards observation's shape.
	Cards interface {
		Len() int
		Section(engine.Place) (start, end int)
		UnseenSection() (start, end int)
		Write(dst []uint8, v *engine.View)
	}
	// Actions numbers the moves.
	Actions interface {
		Len() int
		Places(action int) (from, to engine.Place)
		Move(v *engine.View, action int) engine.Move
	}
}

// features returns the version of the observation, which a model records.
func (s Spaces) features() int { return cmp.Or(versions[s.Observation], s.Version) }

func (s Spaces) denseWidth() int { return s.Dense.Len() / s.Dense.Rows() }

// width returns the number of values in a row of the observation.
func (s Spaces) width() int {
	if s.Observation == Buried {
		return s.denseWidth() + buried.Width
	}
	return s.denseWidth()
}

func (s Spaces) size() int { return s.Dense.Rows() * s.width() }

// Observe sets in's observation to what the network reads of v, reusing its memory. The
// input's actions must be set already, and dense must write the dense tensor of v.
func (n *Net) Observe(in *Input, v *engine.View, dense func(dst []float32)) {
	s := &n.spaces
	if s.Observation == Cards {
		in.Cards, in.counts = slices.Grow(in.Cards[:0], s.Cards.Len())[:s.Cards.Len()], in.counts[:0]
		s.Cards.Write(in.Cards, v)
		for _, action := range in.Actions {
			in.counts = append(in.counts, max(s.Actions.Move(v, action).Count(), 1))
		}
		return
	}
	if in.Observation == nil {
		in.Observation = make([]float32, s.size())
	}
	dense(in.Observation[:s.Dense.Len()])
	if s.Observation == Buried {
		buried.Widen(in.Observation, s.denseWidth(), v)
	}
}
