// Package linearq is Watkins's Q(λ) with a linear function of the environment's sparse
// features (Sutton and Barto, Reinforcement Learning, 2nd edition, sections 6.5 and 12.10).
// It is all that an algorithm must supply: settings, a learner, and the agent of its models.
package linearq

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train"
	"github.com/patience/patience/train/learn"
)

// Name is the algorithm's name, and that of its table in a config.
const Name = "linear-q"

// Register makes the algorithm, and the agent of its models, known to this program.
func Register() error {
	return errors.Join(train.Register(Name, defaults, newLearner), agents.RegisterModel(Name, 1, open))
}

// Config holds the settings of the [linear-q] table.
type Config struct {
	// Rate is the learning rate, which falls in a line to 0 over the budget.
	Rate float64 `toml:"rate"`
	// Lambda weighs later steps in a step's target. At 0 this is one-step Q-learning.
	Lambda float64 `toml:"lambda"`
	// Epsilon is the chance of a random move.
	Epsilon float64 `toml:"epsilon"`
}

func defaults() Config { return Config{Rate: 0.0002, Lambda: 0.95, Epsilon: 0.002} }

// Check implements [learn.Config].
func (c Config) Check() error {
	return cmp.Or(learn.Within("rate", c.Rate, 0, 1), learn.Within("lambda", c.Lambda, 0, 1), learn.Within("epsilon", c.Epsilon, 0, 1))
}

// A learner's rounds are whole games, each with a generator of its own. So the
// weights and the count of games are all that a checkpoint must hold.
type learner struct {
	agent
	setup  learn.Setup
	config Config
	games  uint64
}

func newLearner(setup learn.Setup, config Config) (learn.Learner, error) {
	return &learner{agent: agent{weights: make([]float32, env.NumFeatures)}, setup: setup, config: config}, nil
}

// A step is a move that was played.
type step struct {
	features     []uint16 // of the position after it
	reward, most float32  // most is the Q of the best move, which it is unless it explored
	explored     bool
}

func (l *learner) Round(progress float64) (stats learn.Stats, err error) {
	const gamesPerRound = 20
	var squares float64
	for range gamesPerRound {
		game := agents.Episode{StepsLeft: l.setup.MaxSteps}
		if game.State, err = l.setup.Deal(int(l.games)); err != nil {
			return stats, err
		}
		steps, rest, err := l.play(&game, rand.New(rand.NewPCG(l.setup.Seed, l.games)))
		if err != nil {
			return stats, err
		}
		squares += l.update(steps, rest, float32(l.config.Rate*(1-progress)))
		l.games++
		stats.Count(len(steps), &game.State.View)
	}
	stats.Metrics = []learn.Metric{{Name: "squared_error", Value: squares / float64(max(stats.Steps, 1))}}
	return stats, nil
}

// play plays a game ε-greedily. It also returns what is still to be expected at the end,
// which is 0 unless the step limit cut the game short.
func (l *learner) play(game *agents.Episode, rng *rand.Rand) (steps []step, rest float32, err error) {
	var turn agents.Turn
	for {
		best, most := l.best(game.Turn(&turn))
		if best == engine.NoMove || game.StepsLeft == 0 {
			return steps, most, nil
		}
		m := best
		if rng.Float64() < l.config.Epsilon {
			m = l.moves[rng.IntN(len(l.moves))]
		}
		l.q(&turn.View, m)
		steps = append(steps, step{slices.Clone(l.features), reward(&turn.View, m), most, m != best})
		if err := game.Apply(m); err != nil {
			return nil, 0, err
		}
	}
}

// update moves each step's Q toward its λ-return, from the last back, and returns the sum
// of the squared errors. The return is cut where a move explored.
func (l *learner) update(steps []step, rest, rate float32) (squares float64) {
	lambda := float32(l.config.Lambda)
	for _, s := range slices.Backward(steps) {
		miss := rest - l.sum(s.features)
		for _, f := range s.features {
			l.weights[f] += rate * miss
		}
		squares += float64(miss * miss)
		if rest = (1-lambda)*s.most + lambda*(s.reward+rest); s.explored {
			rest = s.most
		}
	}
	return squares
}

func (l *learner) Model() *model.Model {
	return &model.Model{
		Info:    model.Info{Arch: "linear", Features: env.FeatureVersion},
		Tensors: []model.Tensor{{Name: tensorName, Shape: []int{len(l.weights)}, Data: slices.Clone(l.weights)}},
	}
}

// Init makes it a [learn.Initializer], so that a config's key init works.
func (l *learner) Init(m *model.Model) error {
	t, err := m.Tensor(tensorName, len(l.weights))
	copy(l.weights, t.Data)
	return cmp.Or(m.CheckFeatures(env.FeatureVersion), err)
}

func (l *learner) MarshalBinary() ([]byte, error) {
	return binary.Append(binary.LittleEndian.AppendUint64(nil, l.games), binary.LittleEndian, l.weights)
}

func (l *learner) UnmarshalBinary(data []byte) error {
	n, err := binary.Decode(data, binary.LittleEndian, &l.games)
	if err == nil {
		_, err = binary.Decode(data[n:], binary.LittleEndian, l.weights)
	}
	return err
}
