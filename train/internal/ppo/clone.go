package ppo

import (
	"fmt"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/train/learn"
)

// A teacher is an agent whose games the network imitates before PPO begins.
type teacher struct {
	agents.Factory
	driver    agents.Driver
	env       *env.Env
	decisions []decision
}

func newTeacher(config env.Config, spec string) (*teacher, error) {
	// The loop has refused a word of the user's that could mean two agents.
	f, err := userfile.OpenNamed(spec, false, func(spec string) (agents.Factory, error) { return agents.Open(config.Game, spec) })
	if err != nil {
		return nil, learn.InKey("teacher", err)
	}
	e, err := env.New(config)
	return &teacher{Factory: f, driver: agents.Driver{Agent: f.New()}, env: e}, err
}

// imitation is the objective of cloning: the cross-entropy of the teacher's choice.
func imitation(_ *decision, logProb float64, t *terms) float64 {
	t.policy = -logProb
	return -1
}

// watch returns the decisions of some of the teacher's games. Only whole games are
// played, since a checkpoint cannot hold what an agent remembers within one.
func (l *learner) watch(stats *learn.Stats) ([]decision, error) {
	t := l.teacher
	t.decisions = t.decisions[:0]
	for stats.Steps < min(int64(l.Envs*l.Horizon), l.CloneSteps-l.cloned) {
		first := len(t.decisions)
		if err := l.watchGame(seed.Derive(t.Seed, l.rng.Uint64()), stats); err != nil {
			return nil, learn.InKey("teacher", err)
		}
		// With no values and λ = 1, the targets are the game's discounted returns.
		gae(t.decisions[first:], 1)
	}
	l.cloned += stats.Steps
	return t.decisions, nil
}

// watchGame adds a decision for each of the teacher's choices among the actions that
// the mask allows. Its other moves are played, but not learned.
func (l *learner) watchGame(agentSeed uint64, stats *learn.Stats) error {
	t, e := l.teacher, l.teacher.env
	if _, err := e.Reset(); err != nil {
		return err
	}
	t.driver.Reset(agentSeed)
	var offered []int
	for d := new(decision); !d.last; { // what comes before the first decision is dropped
		action, err := t.driver.Action(e, 0)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
		if offered = e.Actions(offered[:0]); offered[0] == env.ActionConcede {
			action = env.ActionConcede
		} else if action == env.ActionConcede {
			d.credit(0, env.Info{Cards: e.Info().Cards, End: env.Stalled}, l.Gamma, stats)
			return nil
		}
		if choice := slices.Index(offered, action); choice >= 0 && len(offered) > 1 {
			t.decisions = extend(t.decisions)
			d = &t.decisions[len(t.decisions)-1]
			l.begin(d, e)
			d.choice = choice
		}
		result, err := l.step(e, action)
		if err != nil {
			return err
		}
		d.credit(result.Reward, result.Info, l.Gamma, stats)
	}
	return nil
}
