package linearq

import (
	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/model"
)

const tensorName = "weights"

// An agent plays the useful move of the highest Q.
type agent struct {
	weights  []float32
	moves    []engine.Move
	features []uint16
}

// open is an [agents.ModelOpener].
func open(_ *engine.Game, m *model.Model) (agents.Factory, error) {
	if err := m.CheckFeatures(env.FeatureVersion); err != nil {
		return agents.Factory{}, err
	}
	t, err := m.Tensor(tensorName, env.NumFeatures)
	return agents.Factory{New: func() agents.Agent { return &agent{weights: t.Data} }}, err
}

func (a *agent) Reset(uint64) {}

func (a *agent) Act(turn *agents.Turn) engine.Move {
	m, _ := a.best(turn)
	return m
}

// best returns the move of the highest Q, and that Q. With no useful move it gives up, and Q is 0.
func (a *agent) best(turn *agents.Turn) (best engine.Move, most float32) {
	a.moves = turn.Useful(a.moves[:0])
	for i, m := range a.moves {
		if q := a.q(&turn.View, m); i == 0 || q > most {
			best, most = m, q
		}
	}
	return best, most
}

// q returns Q(v, m): the move's reward, and the weights of the features of the position
// after it, which it leaves in a.features.
func (a *agent) q(v *engine.View, m engine.Move) float32 {
	after := *v
	after.Do(m)
	a.features = env.Features(a.features[:0], &after)
	return reward(v, m) + a.sum(a.features)
}

func (a *agent) sum(features []uint16) (sum float32) {
	for _, f := range features {
		sum += a.weights[f]
	}
	return sum
}

// reward is the share of the cards that a move sends home.
func reward(v *engine.View, m engine.Move) float32 {
	if m.To() == engine.Foundation {
		return 1 / float32(v.NumCards())
	}
	return 0
}
