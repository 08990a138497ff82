package agents

import (
	"math"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/model"
)

// ppo plays the move that a policy network thinks likeliest among those that its
// mask allows.
type ppo struct {
	net     *policynet.Net
	network *policynet.Backend // runs net
	actions env.ActionSpace

	input  [1]policynet.Input
	moves  []engine.Move
	logits []float32
}

func openPPO(game *engine.Game, opts *Options) (Factory, error) {
	m, err := modelOrShipped(game, opts, "ppo", policynet.Algo)
	if err != nil {
		return Factory{}, err
	}
	return playPPO(game, m)
}

func playPPO(game *engine.Game, m *model.Model) (Factory, error) {
	dense, actions := env.NewDenseSpace(game), env.NewActionSpace(game)
	net, err := policynet.Load(policynet.Spaces{Dense: dense, Version: env.DenseVersion, Actions: actions}, m)
	return Factory{New: func() Agent { return &ppo{net: net, network: policynet.NewBackend(net, 1), actions: actions} }}, err
}

func (a *ppo) Reset(uint64) {}

func (a *ppo) Act(t *Turn) engine.Move {
	a.moves, a.logits = t.Useful(a.moves[:0]), a.logits[:0]
	switch len(a.moves) {
	case 0:
		return GiveUp
	case 1:
		a.logits = append(a.logits, 0)
		return a.moves[0]
	}
	in := &a.input[0]
	a.net.Observe(in, &t.View, func(dst []float32) { env.Dense(dst, &t.View) })
	in.Actions = in.Actions[:0]
	for _, m := range a.moves {
		in.Actions = append(in.Actions, a.actions.Action(&t.View, m))
	}
	// The Go back end has no errors.
	_ = a.network.Forward(a.input[:], func(_ int, out policynet.Output) { a.logits = append(a.logits, out.Logits...) })
	best := 0
	for i, logit := range a.logits {
		if logit > a.logits[best] {
			best = i
		}
	}
	return a.moves[best]
}

func (a *ppo) Explain() Explanation {
	e := Explanation{Measure: "move probability", Moves: slices.Clone(a.moves)}
	if len(a.moves) == 0 {
		return e
	}
	logs := slices.Clone(a.logits)
	policynet.LogSoftmax(logs)
	for _, l := range logs {
		e.Scores = append(e.Scores, math.Exp(float64(l)))
	}
	return e
}
