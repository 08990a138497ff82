package policynet

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
)

// versions are what a model records as its features.
var versions = map[env.Observation]int{env.ObservationDense: env.DenseVersion, env.ObservationBuried: 2, env.ObservationCards: 3, env.ObservationFeatures: 4}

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
func (n *Net) width() int { return n.space.Shape()[1] }

// Observe sets in's observation to what the network reads of e's position, reusing its memory. The
// input's actions must be set already.
func (n *Net) Observe(in *Input, e *env.Env) {
	e.Observe(n.buffer(in, e.View()), 0)
	n.observeRivals(in, e.ObserveRivals)
}

// ObserveView is [Net.Observe] for a position outside an environment.
func (n *Net) ObserveView(in *Input, v *engine.View) { n.buffer(in, v).Write(0, v) }

// ObservePath is [Net.Observe] for the end of a path.
func (n *Net) ObservePath(in *Input, path *macro.Path) {
	if n.Observation != env.ObservationFeatures {
		n.ObserveView(in, path.View())
		return
	}
	tree, p := path.At()
	n.buffer(in, path.View()).WritePosition(0, tree, p)
	n.observeRivals(in, func(dst *env.Observations) {
		dst.Resize(len(path.Offers()))
		for i, o := range path.Offers() {
			tree, p := path.After(o.Choice)
			dst.WritePosition(i, tree, p)
		}
	})
}

// buffer readies an input for the observation of v.
func (n *Net) buffer(in *Input, v *engine.View) *env.Observations {
	in.Space, in.counts = n.space, in.counts[:0]
	in.Resize(1)
	for i := 0; i < len(in.Actions) && n.Observation == env.ObservationCards; i++ {
		in.counts = append(in.counts, n.count(v, in.Actions[i]))
	}
	return &in.Observations
}

// count returns the place of an action's card in its source, from 1 for the top.
func (n *Net) count(v *engine.View, action int) int {
	from, _ := n.actions.Places(action)
	if !n.macro() || !from.IsPile() {
		return max(n.actions.Move(v, action).Count(), 1)
	}
	if _, kind, _ := n.actions.Macro(action); kind != env.MacroRunHome {
		return v.Run(int(from))
	}
	// If several cards of the run can go home, the highest stands for all.
	pile := v.Pile(int(from))
	for depth := range v.Run(int(from)) {
		if v.Needed().Has(pile[len(pile)-1-depth]) {
			return depth + 1
		}
	}
	return 1
}
