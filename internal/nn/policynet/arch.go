package policynet

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/nn/kernel"
)

// A Scratch holds a batch in the form that a network reads, from one pass to the
// next. The zero value is ready.
type Scratch struct {
	rows, globals, kinds kernel.Matrix // a row for each place, input and action
	waste, stock         []int64       // for each input, its place's row
	owner, from, to      []int64       // for each action, its input and its places' rows

	// These are for the cards observation.
	cards, wholes             kernel.Bags // the tokens of each card on show, and of each input
	members, tops             kernel.Bags // for each place, the rows of its cards and of its top card
	moved, uncovered, covered kernel.Bags // for each action, the row of such a card, if there is one

	// These, and members, are for the features.
	groups, pooled kernel.Bags // the features of each group; for each position and kind, the rows of its groups
	every          []int64     // each position's own index
}

// buildFlat makes a perceptron with two hidden layers that reads the tensor as one
// vector, and has an output of its own for each action.
func (n *Net) buildFlat(hidden int) {
	var (
		encoder = n.addLayer("encoder", n.space.Len(), hidden, true)
		summary = n.addLayer("summary", hidden, hidden, true)
		policy  = n.addLayer("policy", hidden, n.actions.Len(), false)
		value   = n.addLayer("value", hidden, 1, false)
	)
	n.Apply = func(g Graph, s *Scratch, inputs []Input) (logits, values Node) {
		s.rows.Resize(len(inputs), n.space.Len())
		s.to = s.to[:0]
		for i, in := range inputs {
			copy(s.rows.Row(i), in.Floats)
			for _, action := range in.Actions {
				s.to = append(s.to, int64(i*policy.Out+action))
			}
		}
		h := g.Dense(summary, g.Dense(encoder, g.Input(s.rows)))
		return g.Gather(g.Dense(policy, h), 1, s.to), g.Dense(value, h)
	}
}

// The kinds of action, which the piles network is told beside their places.
const (
	toPile = iota
	toFoundation
	turnsTalon // a draw or a redeal
	// A macro move may have the flag of sending home a card that is not the head, and has that of its way.
	ofRun
	firstWay
	wayFlags = 8 // later ways share the last
)

func (n *Net) numFlags() int {
	if n.macro() {
		return firstWay + wayFlags
	}
	return ofRun
}

// Flags returns what the piles network is told of an action besides its places, in the memory of dst, which holds zeros.
func (n *Net) Flags(dst []float32, action int) []float32 {
	dst = slices.Grow(dst[:0], n.numFlags())[:n.numFlags()]
	if action <= env.ActionConcede {
		dst[turnsTalon] = 1
		return dst
	}
	if _, to := n.actions.Places(action); to == engine.Foundation {
		dst[toFoundation] = 1
	} else {
		dst[toPile] = 1
	}
	if n.macro() {
		_, kind, way := n.actions.Macro(action)
		dst[ofRun], dst[firstWay+min(way, wayFlags-1)] = float32(bit.Of(kind == env.MacroRunHome)), 1
	}
	return dst
}

// buildPiles makes a network with one encoder for every pile, the waste and the
// stock. It scores an action from the rows and codes of its two places and a summary
// of the position, so what it learns of one pile holds for all.
func (n *Net) buildPiles(hidden int) {
	width := n.width()
	encoder, heads := n.addLayer("encoder", width, hidden, true), n.addHeads(hidden, width, 2*width)
	n.Apply = func(g Graph, s *Scratch, inputs []Input) (logits, values Node) {
		n.splitPlaces(s, inputs)
		n.listActions(s, inputs)
		rows := g.Input(s.rows)
		return heads(g, s, g.Dense(encoder, rows), g.Input(s.globals), g.Gather(rows, width, s.from), g.Gather(rows, width, s.to))
	}
}

// addHeads adds the layers that follow the places' codes, and returns the function that applies
// them. Besides the codes it takes a global row for each input, and for each action the rows of
// what it touches; the arguments give their widths.
func (n *Net) addHeads(hidden, global, touched int) func(g Graph, s *Scratch, codes, global Node, touched ...Node) (logits, values Node) {
	var (
		summary = n.addLayer("summary", 3*hidden+global, hidden, true)
		action  = n.addLayer("action", touched+3*hidden+n.numFlags(), hidden, true)
		actor   = n.addLayer("judge", hidden, hidden, true) // the name that stored models have
		policy  = n.addLayer("policy", hidden, 1, false)
		critic  = n.addLayer("critic", hidden, hidden, true)
		value   = n.addLayer("value", hidden, 1, false)
	)
	return func(g Graph, s *Scratch, codes, global Node, touched ...Node) (logits, values Node) {
		code := func(places []int64) Node { return g.Gather(codes, hidden, places) }
		whole := g.Dense(summary, g.Pool(codes, n.dense.Rows()-1), code(s.waste), code(s.stock), global)
		moves := g.Dense(action, append(touched, code(s.from), code(s.to), g.Gather(whole, hidden, s.owner), g.Input(s.kinds))...)
		return g.Dense(policy, g.Dense(actor, moves)), g.Dense(value, g.Dense(critic, whole))
	}
}

// splitPlaces fills the rows of s from the dense tensors.
func (n *Net) splitPlaces(s *Scratch, inputs []Input) {
	places, width := n.dense.Rows()-1, n.width()
	s.rows.Resize(len(inputs)*places, width)
	s.globals.Resize(len(inputs), width)
	for i, in := range inputs {
		size := places * width
		copy(s.rows.Data[i*size:], in.Floats[:size])
		copy(s.globals.Row(i), in.Floats[size:])
	}
}

// listActions fills s with the places and the kind of each action.
func (n *Net) listActions(s *Scratch, inputs []Input) {
	places, actions := n.dense.Rows()-1, 0
	for _, in := range inputs {
		actions += len(in.Actions)
	}
	s.kinds.Zero(actions, n.numFlags())
	s.waste, s.stock, s.owner, s.from, s.to = s.waste[:0], s.stock[:0], s.owner[:0], s.from[:0], s.to[:0]

	for i, in := range inputs {
		row := func(p engine.Place) int64 { return int64(i*places + n.dense.Row(p)) }
		s.waste, s.stock = append(s.waste, row(engine.Waste)), append(s.stock, row(engine.Stock))
		for _, action := range in.Actions {
			from, to := n.actions.Places(action)
			if to == engine.Foundation {
				to = from // the foundations have no code
			}
			n.Flags(s.kinds.Row(len(s.owner)), action)
			s.owner, s.from, s.to = append(s.owner, int64(i)), append(s.from, row(from)), append(s.to, row(to))
		}
	}
}
