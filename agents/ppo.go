package agents

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/model"
)

const moveProbability = "move probability"

// ppo plays the move that a policy network thinks likeliest among those that its
// mask allows. The legal mask lets it come back to a position, where that would go round for
// ever: there it draws a move by the probabilities instead.
type ppo struct {
	policy
	actions env.ActionSpace
	mask    env.Mask

	rng  *rand.Rand
	seen map[uint64]bool // the hashes of the episode's positions, under the legal mask

	moves []engine.Move
}

// A policy asks a policy network about one position.
type policy struct {
	net     *policynet.Net
	network *policynet.Backend // runs net
	input   [1]policynet.Input
	logits  []float32
}

func newPolicy(net *policynet.Net) policy {
	return policy{net: net, network: policynet.NewBackend(net, 1)}
}

// likeliest scores the input's actions, and returns the index of the best.
func (p *policy) likeliest() int {
	// The Go back end has no errors.
	_ = p.network.Forward(p.input[:], func(_ int, out policynet.Output) { p.logits = append(p.logits[:0], out.Logits...) })
	return max(0, slices.Index(p.logits, slices.Max(p.logits)))
}

func openPPO(game *engine.Game, opts *Options) (Factory, error) {
	m, err := modelOrShipped(game, opts, "ppo", policynet.Algo)
	if err != nil {
		return Factory{}, err
	}
	return playPPO(game, m, opts)
}

func playPPO(game *engine.Game, m *model.Model, opts *Options) (Factory, error) {
	net, err := policynet.Load(game, m)
	if err != nil {
		return Factory{}, err
	}
	if net.Actions == env.ActionsMacro {
		return Factory{New: func() Agent { return &macroPPO{policy: newPolicy(net), path: macro.Path{Shortlist: max(m.Ways, 0)}} }}, nil
	}
	trained, err := env.ParseMask(cmp.Or(m.Mask, string(env.MaskUseful)))
	if err != nil {
		return Factory{}, err
	}
	actions, mask := env.NewActionSpace(game), opts.mask(trained)
	return Factory{Mask: mask, New: func() Agent {
		a := &ppo{policy: newPolicy(net), actions: actions, mask: mask, seen: map[uint64]bool{}}
		a.Reset(0)
		return a
	}}, nil
}

func (a *ppo) Reset(seed uint64) {
	a.rng = rand.New(rand.NewPCG(seed, 0))
	clear(a.seen)
}

func (a *ppo) Act(t *Turn) engine.Move {
	a.moves, a.logits = t.under(a.mask, a.moves[:0]), a.logits[:0]
	switch len(a.moves) {
	case 0:
		return GiveUp
	case 1:
		a.logits = append(a.logits, 0)
		return a.moves[0]
	}
	in := &a.input[0]
	in.Actions = in.Actions[:0]
	for _, m := range a.moves {
		in.Actions = append(in.Actions, a.actions.Action(&t.View, m))
	}
	a.net.ObserveView(in, &t.View)
	best := a.likeliest()
	if a.mask == env.MaskLegal {
		position := t.Hash()
		if a.seen[position] {
			best = policynet.Sample(a.logProbs(), a.rng.Float64())
		}
		a.seen[position] = true
	}
	return a.moves[best]
}

// logProbs returns the logarithms of the probabilities of the last turn's moves.
func (p *policy) logProbs() []float32 {
	logs := slices.Clone(p.logits)
	if len(logs) > 0 {
		policynet.LogSoftmax(logs)
	}
	return logs
}

func (a *ppo) Explain() Explanation {
	e := Explanation{Measure: moveProbability, Moves: slices.Clone(a.moves)}
	for _, l := range a.logProbs() {
		e.Scores = append(e.Scores, math.Exp(float64(l)))
	}
	return e
}
