package policynet

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// versions are what a model records as its features.
var versions = map[env.Observation]int{env.ObservationDense: env.DenseVersion, env.ObservationBuried: 2, env.ObservationCards: 3}

// observationOf returns the dense tensor for a version that is not known, which loading then refuses.
func observationOf(features int) env.Observation {
	for name, version := range versions {
		if version == features {
			return name
		}
	}
	return env.ObservationDense
}

// width returns the number of values in a row of the tensor.
func (n *Net) width() int {
	if n.observation == env.ObservationBuried {
		return env.BuriedWidth
	}
	return env.DenseWidth
}

func (n *Net) size() int { return n.dense.Rows() * n.width() }

// Observe sets in's observation to what the network reads of e's position, reusing its memory. The
// input's actions must be set already.
func (n *Net) Observe(in *Input, e *env.Env) {
	// An environment remembers its last tensor, which makes the next one quicker.
	switch n.observation {
	case env.ObservationDense:
		e.Dense(n.tensor(in))
	case env.ObservationBuried:
		e.Buried(n.tensor(in))
	default:
		n.ObserveView(in, e.View())
	}
}

// ObserveView is [Net.Observe] for a position outside an environment.
func (n *Net) ObserveView(in *Input, v *engine.View) {
	switch n.observation {
	case env.ObservationDense:
		env.Dense(n.tensor(in), v)
	case env.ObservationBuried:
		env.Buried(n.tensor(in), v)
	default:
		in.Cards, in.counts = slices.Grow(in.Cards[:0], n.cards.Len())[:n.cards.Len()], in.counts[:0]
		n.cards.Write(in.Cards, v)
		for _, action := range in.Actions {
			in.counts = append(in.counts, max(n.actions.Move(v, action).Count(), 1))
		}
	}
}

func (n *Net) tensor(in *Input) []float32 {
	if in.Observation == nil {
		in.Observation = make([]float32, n.size())
	}
	return in.Observation
}
