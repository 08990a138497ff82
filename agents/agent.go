// Package agents holds the [Agent] interface and the built-in players.
package agents

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// GiveUp is the move by which an agent ends a game as lost.
const GiveUp = engine.NoMove

// An Agent plays one game at a time, from one goroutine.
type Agent interface {
	// Reset begins an episode. All of the agent's randomness must come from seed,
	// and nothing may carry over from earlier episodes, so that results do not
	// depend on which worker plays which deal.
	Reset(seed uint64)
	// Act returns any legal move, or [GiveUp]. It is called only when a legal
	// move exists. The turn is the agent's own copy, valid until Act returns.
	Act(turn *Turn) engine.Move
}

// A Turn is all that an agent is told: the player's view, which holds neither the
// order of the unseen cards nor the deal's seed, and the episode so far. A copy
// is a clone.
type Turn struct {
	engine.View
	History env.History
	// StepsLeft is the number of moves that the step limit still allows.
	StepsLeft int
}

// Useful appends to dst the moves that the useful mask allows.
func (t *Turn) Useful(dst []engine.Move) []engine.Move { return t.History.Useful(dst, &t.View) }

// under appends to dst the moves that a mask allows. With none, that is every legal move.
func (t *Turn) under(mask env.Mask, dst []engine.Move) []engine.Move {
	if mask == env.MaskUseful {
		return t.Useful(dst)
	}
	return t.Moves(dst)
}

// An Explainer is an agent that can say why it chose its last move.
type Explainer interface {
	Agent
	// Explain describes the last call of Act.
	Explain() Explanation
}

// A Fallible is an agent that can fail, as one does whose evaluator does.
type Fallible interface {
	Agent
	// Err returns the failure that has made Act's last move void, or nil.
	Err() error
}

// Act returns an agent's move, or its failure if it is [Fallible].
func Act(a Agent, t *Turn) (engine.Move, error) {
	m := a.Act(t)
	if f, ok := a.(Fallible); ok && f.Err() != nil {
		return GiveUp, f.Err()
	}
	return m, nil
}

// An Explanation is an agent's opinion of the moves that it chose among.
type Explanation struct {
	// Measure says what the scores are, such as "win probability".
	Measure string
	Moves   []engine.Move
	Scores  []float64
}

// An Episode is a game in progress between a deal and an agent. It goes by the
// rules and the step limit alone, and keeps the hidden cards from the agent. A
// copy is a clone.
type Episode struct {
	State     engine.State
	History   env.History
	StepsLeft int
}

// Turn writes what the player knows into dst, and returns dst.
func (e *Episode) Turn(dst *Turn) *Turn {
	dst.View, dst.History, dst.StepsLeft = e.State.View, e.History, e.StepsLeft
	return dst
}

// Apply plays m. If m is illegal, it returns an error and changes nothing.
func (e *Episode) Apply(m engine.Move) error {
	if !e.State.Legal(m) {
		return e.State.Apply(m)
	}
	e.History.Record(&e.State.View, m)
	e.State.Do(m)
	e.StepsLeft--
	return nil
}

// Play lets agent, which has been reset, play until the game is won, no move is
// legal, it gives up or no step is left. It appends the moves to dst, and stops
// with an error at an illegal one, or if the agent fails.
func (e *Episode) Play(agent Agent, dst []engine.Move) ([]engine.Move, error) {
	var turn Turn
	for e.StepsLeft > 0 && e.State.CanMove() {
		m, err := Act(agent, e.Turn(&turn))
		if m == GiveUp {
			return dst, err
		}
		if err := e.Apply(m); err != nil {
			return dst, err
		}
		dst = append(dst, m)
	}
	return dst, nil
}
