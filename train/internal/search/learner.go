// Package search trains the value network on its own search and the solver's verdicts.
//
// In a round each worker plays games with the network. Every position that a game or its
// search expands gets a target, backed up from the positions after it. The workers then
// learn from all of these together, in minibatches whose gradients they share.
package search

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/internal/team"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/learn"
)

const (
	// The rate rises over the first warmRounds, and holds for this share of the budget.
	warmRounds = 8
	steady     = 0.25
)

type learner struct {
	setup   learn.Setup
	config  Config
	rounds  uint64
	trainer *poolnet.Trainer
	trained poolnet.Weights // memory that Model uses again
	team    *team.Team      // runs the passes
	workers []*worker
	samples []sample
	adopted bool // whether the first weights were a model's
}

// New returns a learner with random weights.
func New(setup learn.Setup, config Config) (learn.Learner, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	weights := poolnet.NewWeights(value.NumFeatures())
	weights.Randomize(newRand(setup.Seed, 0, 0))
	l := &learner{setup: setup, config: config, trainer: poolnet.NewTrainer(weights, setup.Workers), team: team.New(setup.Workers)}
	for range setup.Workers {
		l.workers = append(l.workers, newWorker(config))
	}
	return l, nil
}

func (l *learner) Init(m *model.Model) error {
	weights, err := poolnet.Load(m, value.NumFeatures())
	if err := cmp.Or(m.CheckFeatures(value.FeatureVersion), err); err != nil {
		return err
	}
	l.trainer.Adopt(weights)
	l.adopted = true
	return nil
}

func newRand(runSeed, round uint64, stream int) *rand.Rand {
	return rand.New(rand.NewPCG(seed.Derive(runSeed, round), uint64(stream)))
}

func (l *learner) Model() *model.Model {
	l.trained = l.trainer.Trained(l.trained)
	return l.trained.Model(value.FeatureVersion)
}

func (l *learner) rate(progress float64) float64 {
	fallen := max(0, progress-steady) / (1 - steady)
	return (l.config.Rate + fallen*(l.config.FinalRate-l.config.Rate)) * min(1, float64(l.rounds)/warmRounds)
}

func (l *learner) Round(progress float64) (learn.Stats, error) {
	l.rounds++
	net, err := value.FromModel(l.Model())
	if err != nil {
		return learn.Stats{}, err
	}
	var group errgroup.Group
	for i, w := range l.workers {
		group.Go(func() error {
			w.begin(net, newRand(l.setup.Seed, l.rounds, i))
			// Counting games as steps ends a round of deals that allow no move.
			for games := 0; max(len(w.samples), games) < l.config.RoundSteps; games++ {
				deal, err := l.setup.Deal(int(w.played)*len(l.workers) + i)
				if err != nil {
					return err
				}
				w.play(&deal)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return learn.Stats{}, err
	}

	var total learn.Stats
	var searched, found, asked, decided int
	l.samples = l.samples[:0]
	for _, w := range l.workers {
		l.samples = append(l.samples, w.samples...)
		total.Add(w.stats)
		searched, found, asked, decided = searched+w.searched, found+w.found, asked+w.asked, decided+w.decided
	}
	if total.Steps = int64(len(l.samples)); total.Steps == 0 {
		return total, errors.New("no training deal has a move that makes progress")
	}
	if l.adopted && l.rounds == 1 {
		l.centre()
	}
	rate := l.rate(progress)
	miss := l.fit(rate, newRand(l.setup.Seed, l.rounds, len(l.workers)))
	if math.IsNaN(miss) {
		return total, errors.New("the network's output is NaN; lower search.rate")
	}
	total.Metrics = []learn.Metric{
		{Name: "value_error", Value: miss},
		{Name: "search_wins", Value: float64(found) / float64(max(searched, 1))},
		{Name: "solver_decides", Value: float64(decided) / float64(max(asked, 1))},
		{Name: "rate", Value: rate},
	}
	return total, nil
}
