// Package td trains the value network by TD(λ) on afterstates, in its forward view
// (Sutton and Barto, Reinforcement Learning, 2nd edition, sections 6.8 and 12.1).
//
// In a round each worker plays whole games with the network, works
// out the λ-return of every position that it chose among several, and trains its own copy on them in a
// random order. The copies are then averaged, in the workers' order.
// A game that is cut short is bootstrapped. The network needs a real position, so each of its choices
// settles at once which suit lies where.
package td

import (
	"cmp"
	"errors"
	"math"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/selfplay"
	"github.com/patience/patience/train/learn"
)

type learner struct {
	loop    selfplay.Loop
	config  Config
	workers []*worker // between rounds, their networks are equal
}

// New returns a learner with random weights.
func New(setup learn.Setup, config Config) (learn.Learner, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	l := &learner{loop: selfplay.New(setup), config: config}
	for _, w := range l.loop.Workers {
		net := sparsenet.New(env.NumFeatures)
		net.Randomize(l.loop.Rand(0))
		l.workers = append(l.workers, &worker{Worker: w, config: config, maxSteps: setup.MaxSteps, net: net})
	}
	return l, nil
}

func (l *learner) Init(m *model.Model) error {
	net, err := sparsenet.Load(m, env.NumFeatures)
	if err := cmp.Or(m.CheckFeatures(env.FeatureVersion), err); err != nil {
		return err
	}
	l.share(net.Weights)
	return nil
}

// share gives every worker the weights.
func (l *learner) share(weights []float32) {
	for _, w := range l.workers {
		copy(w.net.Weights, weights)
	}
}

func (l *learner) MarshalBinary() ([]byte, error) { return l.loop.Save(l.workers[0].net.Weights) }

func (l *learner) UnmarshalBinary(data []byte) error {
	err := l.loop.Restore(data, l.workers[0].net.Weights)
	l.share(l.workers[0].net.Weights)
	return err
}

func (l *learner) Model() *model.Model { return l.workers[0].net.Model(env.FeatureVersion) }

func (l *learner) Round(progress float64) (learn.Stats, error) {
	rate := l.config.Rate + progress*(l.config.FinalRate-l.config.Rate)
	for _, w := range l.workers {
		w.rate = float32(rate)
	}
	net, err := value.FromModel(l.Model())
	if err != nil {
		return learn.Stats{}, err
	}
	total, err := selfplay.Round(&l.loop, l.workers, net, l.config.RoundSteps)
	if err != nil {
		return total, err
	}
	l.average()

	var sqError, updates float64
	for _, w := range l.workers {
		sqError += w.sqError
		updates += float64(len(w.Samples) * l.config.Epochs)
	}
	if math.IsNaN(sqError) {
		return total, errors.New("the network's output is NaN; lower td.rate")
	}
	total.Metrics = []learn.Metric{{Name: "td_error", Value: math.Sqrt(sqError / max(updates, 1))}, {Name: "rate", Value: rate}}
	return total, nil
}

// average sets every worker's weights to their mean.
func (l *learner) average() {
	mean := l.workers[0].net.Weights
	for _, w := range l.workers[1:] {
		kernel.Add(mean, w.net.Weights)
	}
	kernel.Scale(mean, 1/float32(len(l.workers)))
	l.share(mean)
}
