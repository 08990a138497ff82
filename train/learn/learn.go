// Package learn is the contract between the training loop and an algorithm.
//
// An algorithm is a [Config] of settings and a [Learner]. Once it is registered with package
// train, it has all that the built-in ones have: a table in configs, a run's folder, validation,
// metrics, curves, checkpoints and exact resume. examples/linearq is a whole one.
package learn

import (
	"encoding"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/model"
)

// Setup is what every algorithm is given besides its own settings.
type Setup struct {
	Game *engine.Game
	// Deals are the training deals. If they have an end, they are gone through
	// again and again. The model records those up to the highest index that was dealt, and
	// none that are had through WithSeed.
	Deals deals.Source
	// Seed is the source of all of the learner's randomness.
	Seed uint64
	// Workers is the number of goroutines that it may keep busy.
	Workers int
	// MaxSteps is the step limit of an episode.
	MaxSteps int
}

// Deal returns the training deal at index, going round again if the deals have an end.
func (s *Setup) Deal(index int) (engine.State, error) {
	if n := s.Deals.Len(); n > 0 {
		index %= n
	}
	return s.Deals.Deal(index)
}

// A Learner trains one model. The loop calls it from one goroutine.
//
// A run repeats, and a resumed run equals an unbroken one, if the same Setup, settings and
// calls always give the same bytes. So a learner reads no clock, and joins the work of its
// goroutines in a fixed order.
type Learner interface {
	// Round trains for a fraction of a second, since the loop can validate, save and stop
	// only between rounds. Schedules follow progress, the share of the budget that is
	// spent, from 0 to 1. An error ends the run, whose last checkpoint stays.
	Round(progress float64) (Stats, error)
	// Model returns a copy of what has been learned: the tensors and, if its agent needs
	// them, the architecture, the version of the features and the teacher. The loop
	// fills in the rest. It is called before the first round too, and changes nothing that
	// rounds depend on.
	Model() *model.Model

	// The binary form holds all that later rounds depend on: weights, optimizer,
	// generators, games in progress and counters. It is read into a new Learner that
	// was made with the same Setup and settings.
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// An Initializer is a [Learner] that can start from a model's weights, as a config's key init asks.
type Initializer interface {
	Learner
	// Init copies the weights of a model of the same algorithm, or reports why they do not fit:
	// it may be of other settings, or for other rules. It comes before any other call. A resumed
	// run makes it too, with one of its own models, before it restores the state.
	Init(m *model.Model) error
}

// Stats describe one round.
type Stats struct {
	// Steps counts what a step budget limits: the moves played, or the positions that a search expanded.
	Steps int64
	// Episodes counts the games that ended; Wins and Cards sum their outcomes.
	Episodes, Wins, Cards int
	// Metrics are the algorithm's own, under the same names in every round.
	Metrics []Metric
}

// Count adds a game that took so many steps, and ended in the given position.
func (s *Stats) Count(steps int, end *engine.View) {
	s.Steps += int64(steps)
	s.Episodes++
	s.Cards += end.Home()
	if end.Won() {
		s.Wins++
	}
}

// Add adds the counts of a part of the round, such as one worker's. It leaves the metrics alone.
func (s *Stats) Add(part Stats) {
	s.Steps += part.Steps
	s.Episodes += part.Episodes
	s.Wins += part.Wins
	s.Cards += part.Cards
}

// A Metric is a named mean over a round, such as a loss.
type Metric struct {
	Name  string
	Value float64
}
