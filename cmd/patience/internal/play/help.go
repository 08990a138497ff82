package play

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A result is a job's outcome. Work in the background touches no model: it
// returns finish, which Update runs if the job is still the present one.
type result struct {
	job    int
	finish func() tea.Cmd
}

// consult returns a fresh agent, and its own copy of the game so far.
func (m *model) consult() (agents.Agent, *agents.Episode) {
	helper, e := m.helpers[0], *m.game.now()
	e.StepsLeft = env.DefaultMaxSteps
	if helper.Thoughtful {
		e.State.Reveal()
	}
	agent := helper.New()
	agent.Reset(helper.Seed + uint64(len(m.game.played())))
	return agent, &e
}

func (m *model) askHint() tea.Cmd {
	agent, e := m.consult()
	job, name := m.job, m.helpers[0].Name
	m.message = name + " is thinking…"
	return func() tea.Msg {
		move, err := agents.Act(agent, e.Turn(new(agents.Turn)))
		return result{job, func() tea.Cmd {
			if !e.State.Legal(move) {
				m.message = failure(name, err, "would give up.")
				return nil
			}
			m.hint = move
			m.message = fmt.Sprintf("%s: %s%s. Enter plays it.", name, m.describe(move), score(agent, move))
			return nil
		}}
	}
}

// failure says why an agent has no move.
func failure(name string, err error, otherwise string) string {
	if err != nil {
		return fmt.Sprintf("%s failed: %v.", name, err)
	}
	return name + " " + otherwise
}

// score words the agent's opinion of the move that it has just chosen, if it has one.
func score(agent agents.Agent, move engine.Move) string {
	if explainer, ok := agent.(agents.Explainer); ok {
		why := explainer.Explain()
		if i := slices.Index(why.Moves, move); i >= 0 && i < len(why.Scores) {
			return fmt.Sprintf(" (%s %.2f)", why.Measure, why.Scores[i])
		}
	}
	return ""
}

// watch lets the agent play on until a key is pressed.
func (m *model) watch() tea.Cmd {
	agent, e := m.consult()
	job, name, pace := m.job, m.helpers[0].Name, m.pace
	m.watching, m.message = true, name+" is thinking…"
	var step tea.Cmd
	step = func() tea.Msg {
		pause := time.After(pace)
		move, err := agents.Act(agent, e.Turn(new(agents.Turn)))
		<-pause
		return result{job, func() tea.Cmd {
			if e.Apply(move) != nil {
				m.watching, m.message = false, failure(name, err, "gives up.")
				return nil
			}
			m.message = fmt.Sprintf("%s played %s%s. Any key stops it.", name, m.describe(move), score(agent, move))
			m.game.play(move)
			if m.watching = e.State.CanMove() && e.StepsLeft > 0; m.watching {
				return step
			}
			if m.message = ""; e.State.CanMove() {
				m.message = fmt.Sprintf("%s stopped after %d moves.", name, env.DefaultMaxSteps)
			}
			return nil
		}}
	}
	return step
}

func (m *model) askSolver() tea.Cmd {
	var ctx context.Context
	ctx, m.cancel = context.WithCancel(m.ctx)
	job, state, options := m.job, m.game.now().State, solver.Options{Nodes: m.opts.Nodes}
	m.message = "Solving… Any key stops it."
	return func() tea.Msg {
		solved := solver.Solve(ctx, state, options)
		return result{job, func() tea.Cmd {
			switch solved.Verdict {
			case solver.Winnable:
				m.message = "Winnable."
				if state.Hidden() > 0 {
					m.message = "Winnable, by a solver that sees the stock."
				}
				// Moves that were undone are the player's to keep.
				if g := m.game; len(g.played()) == len(g.moves) {
					g.moves = append(g.moves, solved.Line...)
					m.message += " Press r to step through a win."
				}
			case solver.Unwinnable:
				m.message = "Not winnable from here: the solver has proved it."
			default:
				m.message = fmt.Sprintf("Unknown after %d positions. A larger --nodes may tell.", solved.Nodes)
			}
			return nil
		}}
	}
}
