package search

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/team"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/selfplay"
	"github.com/patience/patience/train/learn"
)

const (
	// The rate rises over the first warmRounds, and holds for this share of the budget.
	warmRounds = 8
	steady     = 0.25
)

type learner struct {
	loop    selfplay.Loop
	config  Config
	trainer *poolnet.Trainer
	trained poolnet.Weights // memory that is used again
	team    *team.Team      // runs the passes
	workers []*worker
	samples []selfplay.Sample
	adopted bool // whether the first weights were a model's
}

// New returns a learner with random weights.
func New(setup learn.Setup, config Config) (learn.Learner, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	l := &learner{loop: selfplay.New(setup), config: config, team: team.New(setup.Workers)}
	weights := poolnet.NewWeights(value.NumFeatures(), config.Width)
	weights.Randomize(l.loop.Rand(0))
	l.trainer = poolnet.NewTrainer(weights, setup.Workers)
	for _, w := range l.loop.Workers {
		l.workers = append(l.workers, newWorker(w, config))
	}
	return l, nil
}

func (l *learner) Init(m *model.Model) error {
	weights, err := poolnet.Load(m, value.NumFeatures())
	if err := cmp.Or(m.CheckFeatures(value.FeatureVersion), err); err != nil {
		return err
	}
	if weights.Width != l.config.Width {
		return fmt.Errorf("the model's width is %d, not %d", weights.Width, l.config.Width)
	}
	l.trainer.Adopt(weights)
	l.adopted = true
	return nil
}

// state returns the weights and the optimizer's state, in the order in which they are saved.
func (l *learner) state() []any {
	return []any{l.trainer.Weights.All, l.trainer.Squares, l.trainer.Means}
}

func (l *learner) MarshalBinary() ([]byte, error) { return l.loop.Save(l.state()...) }

func (l *learner) UnmarshalBinary(data []byte) error {
	defer l.trainer.Sync()
	return l.loop.Restore(data, l.state()...)
}

func (l *learner) Model() *model.Model {
	l.trained = l.trainer.Trained(l.trained)
	m := l.trained.Model(value.FeatureVersion)
	m.Ways = l.config.Ways
	return m
}

func (l *learner) rate(progress float64) float64 {
	fallen := max(0, progress-steady) / (1 - steady)
	return (l.config.Rate + fallen*(l.config.FinalRate-l.config.Rate)) * min(1, float64(l.loop.Rounds)/warmRounds)
}

func (l *learner) Round(progress float64) (learn.Stats, error) {
	l.trained = l.trainer.Trained(l.trained)
	total, err := selfplay.Round(&l.loop, l.workers, value.FromWeights(l.trained), l.config.RoundSteps)
	if err != nil {
		return total, err
	}
	var searched, found, asked, decided int
	l.samples = l.samples[:0]
	for _, w := range l.workers {
		l.samples = append(l.samples, w.Samples...)
		searched, found, asked, decided = searched+w.searched, found+w.found, asked+w.asked, decided+w.decided
		w.searched, w.found, w.asked, w.decided = 0, 0, 0, 0
	}
	if l.adopted && l.loop.Rounds == 1 {
		l.centre()
	}
	rate := l.rate(progress)
	miss := l.fit(rate, l.loop.Rand(len(l.workers)))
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
