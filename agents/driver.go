package agents

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A Driver says what an agent would do in an environment, whoever played the earlier steps.
//
// With macro actions, the agent plays on from the view by itself, as far as the next unseen card. The
// driver then gives the actions that follow those moves, for as long as they are taken.
type Driver struct {
	Agent Agent
	// planned are the actions to come from the position of twin.
	planned []int
	twin    *env.Env
}

// Reset resets the agent, for a new episode.
func (d *Driver) Reset(seed uint64) {
	d.Agent.Reset(seed)
	d.planned = nil
}

// Action returns the agent's action, which is [env.ActionConcede] if it gives up or the episode is
// over. Unless limit is 0, the episode is to end after so many steps at the latest.
func (d *Driver) Action(e *env.Env, limit int) (int, error) {
	c := e.Config()
	if e.Info().End != env.Playing || !e.View().CanMove() {
		return env.ActionConcede, nil
	}
	if c.Actions == env.ActionsMacro {
		return d.macroAction(e)
	}
	history, err := e.History()
	if err != nil {
		return 0, err
	}
	m, err := d.move(&Turn{*e.View(), history, max(0, min(c.MaxSteps, cmp.Or(limit, c.MaxSteps))-e.Info().Steps)})
	if m == GiveUp {
		return env.ActionConcede, err
	}
	return e.ActionSpace().Action(e.View(), m), nil
}

// move returns a legal move, or GiveUp.
func (d *Driver) move(t *Turn) (engine.Move, error) {
	m, err := Act(d.Agent, new(*t))
	if m != GiveUp && !t.Legal(m) {
		return GiveUp, fmt.Errorf("it played the illegal move %v", m)
	}
	return m, err
}

func (d *Driver) macroAction(e *env.Env) (int, error) {
	if len(d.planned) > 0 && d.twin.Info().Steps+1 == e.Info().Steps {
		if _, err := d.twin.Step(d.planned[0]); err == nil {
			d.planned = d.planned[1:]
		}
	}
	if len(d.planned) == 0 || *d.twin.View() != *e.View() || !slices.Contains(e.Actions(nil), d.planned[0]) {
		if err := d.plan(e); err != nil || len(d.planned) == 0 {
			return env.ActionConcede, err
		}
	}
	return d.planned[0], nil
}

func (d *Driver) plan(e *env.Env) (err error) {
	var moves []engine.Move
	d.planned, d.twin = nil, e.Clone()
	for t := (Turn{View: *e.View(), StepsLeft: env.DefaultMaxSteps}); t.StepsLeft > 0 && t.WasteTop() != engine.FaceDown && t.CanMove(); t.StepsLeft-- {
		m, err := d.move(&t)
		if err != nil {
			return err
		} else if m == GiveUp {
			break
		}
		moves = append(moves, m)
		t.History.Record(&t.View, m)
		t.Do(m)
	}
	d.planned, _, err = e.ActionsOf(moves)
	return err
}
