package runs

import (
	"errors"
	"fmt"
	"time"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// An End says how an episode ended.
type End string

// The ends of an agent's episode, and the solver's two verdicts beside [Won].
const (
	Won        End = "won"
	Lost       End = "lost" // no move was legal
	GaveUp     End = "gave_up"
	StepLimit  End = "step_limit"
	Unwinnable End = "unwinnable"
	Unknown    End = "unknown"
)

// An Episode is one agent's game on one deal.
type Episode struct {
	Slot
	// ID is the deal's label in its source.
	ID    string
	Start engine.State
	// Origin is the deal's [deals.Selection].
	Origin deals.Kind
	// TrainedOn is set if the record of the agent's model has the deal; see [model.Info.Seen].
	TrainedOn bool

	Moves []engine.Move
	// Illegal counts the actions that were refused, each of which took a step and moved nothing.
	Illegal int
	End     End
	// Cards is the number on the foundations at the end.
	Cards   int
	Elapsed time.Duration
}

// Settle replays e's moves by the rules and the step limit, and sets its End and
// Cards to what they come to. For the solver, which has no step limit, an End of
// [Unwinnable] stands unless the moves win.
func (m *Manifest) Settle(e *Episode) error {
	solver := m.Suites[e.Suite].Agents[e.Agent].Solver
	steps := len(e.Moves) + e.Illegal
	switch {
	case e.Illegal < 0 || e.Illegal > m.MaxSteps:
		return fmt.Errorf("the illegal actions must be from 0 to the step limit of %d, not %d", m.MaxSteps, e.Illegal)
	case !solver && steps > m.MaxSteps:
		return fmt.Errorf("%d moves are over the step limit of %d", steps, m.MaxSteps)
	}
	s := e.Start
	for i, move := range e.Moves {
		if err := s.Apply(move); err != nil {
			return fmt.Errorf("move %d: %w", i+1, err)
		}
	}
	switch e.Cards = s.Home(); {
	case solver && e.End == Won && !s.Won():
		return errors.New("the solver's line does not win")
	case s.Won():
		e.End = Won
	case solver && e.End == Unwinnable:
	case solver:
		e.End = Unknown
	case !s.CanMove():
		e.End = Lost
	case steps == m.MaxSteps:
		e.End = StepLimit
	default:
		e.End = GaveUp
	}
	return nil
}
