package policynet

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/buried"
)

// buriedVersion is the version of the features that a model records if it reads the
// buried planes beside version 1 of the dense tensor.
const buriedVersion = 2

// Spaces describe what a network reads and what it scores. Package env has the
// values for a game, and the caller brings them, since env lies above this package.
type Spaces struct {
	// Dense is the tensor's shape: a row for each place, and a last, global row.
	Dense interface {
		Len() int
		Rows() int
		Row(engine.Place) int
	}
	// Version is the version of the tensor's layout.
	Version int
	// Buried makes each row longer, by the planes of package buried.
	Buried bool
	// Actions numbers the moves.
	Actions interface {
		Len() int
		Places(action int) (from, to engine.Place)
	}
}

// features returns the version of the observation, which a model records.
func (s Spaces) features() int {
	if s.Buried {
		return buriedVersion
	}
	return s.Version
}

func (s Spaces) denseWidth() int { return s.Dense.Len() / s.Dense.Rows() }

// width returns the number of values in a row of the observation.
func (s Spaces) width() int {
	if s.Buried {
		return s.denseWidth() + buried.Width
	}
	return s.denseWidth()
}

func (s Spaces) size() int { return s.Dense.Rows() * s.width() }

// Observe sets in's observation to what the network reads of v, reusing its memory.
// dense must write the dense tensor of v.
func (n *Net) Observe(in *Input, v *engine.View, dense func(dst []float32)) {
	s := &n.spaces
	if in.Observation == nil {
		in.Observation = make([]float32, s.size())
	}
	dense(in.Observation[:s.Dense.Len()])
	if !s.Buried {
		return
	}
	var planes buried.Planes
	planes.Describe(v)
	// The rows move apart in place, so the last goes first.
	narrow, wide, last := s.denseWidth(), s.width(), s.Dense.Rows()-1
	for i := last; i >= 0; i-- {
		row := in.Observation[i*wide:][:wide]
		copy(row[:narrow], in.Observation[i*narrow:])
		switch {
		case i == last:
			copy(row[narrow:], planes.Whole[:])
		case i < v.NumPiles():
			copy(row[narrow:], planes.Piles[i][:])
		default:
			clear(row[narrow:])
		}
	}
}
