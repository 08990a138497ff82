package ppo

import (
	"slices"

	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/train/learn"
)

// A rollout holds a round's decisions, and the buffers that gather them.
type rollout struct {
	envs *env.Vector
	// decisions holds each environment's trajectory in turn.
	decisions []decision
	horizon   int

	actors []actor
	inputs []policynet.Input
}

// An actor is one environment's part of a rollout. Goroutines may play different actors at once.
type actor struct {
	*env.Env
	chance  float64 // picks the next choice
	offered []int
	stats   learn.Stats
	err     error
	// ends are the positions at which its trajectory was cut, by the step limit or the
	// horizon, and cut the decisions that led to them.
	ends []policynet.Input
	cut  []*decision
	// idle counts the reversible moves in a row that it has just played.
	idle int
}

func newRollout(config env.Config, envs, horizon int) (*rollout, error) {
	// The vector shares out the deals. Its slots are stepped singly, since some have forced moves.
	vector, err := env.NewVector(config, envs, 1)
	if err != nil {
		return nil, err
	}
	r := &rollout{envs: vector, decisions: make([]decision, envs*horizon), horizon: horizon, actors: make([]actor, envs)}
	for slot := range r.actors {
		r.actors[slot].Env = vector.Env(slot)
	}
	return r, vector.Reset(new(env.Batch))
}

func (r *rollout) trajectory(slot int) []decision { return r.decisions[slot*r.horizon:][:r.horizon] }

// begin makes d the decision that e waits for, reusing its memory.
func (l *learner) begin(d *decision, e *env.Env) {
	*d = decision{Input: d.Input, discount: 1}
	d.Actions = e.Actions(d.Actions[:0])
	l.net.Observe(&d.Input, e)
}

// play lets the policy make a horizon of decisions in every environment.
func (l *learner) play(stats *learn.Stats) error {
	r := l.rollout
	for slot := range r.actors {
		a := &r.actors[slot]
		a.ends, a.cut, a.stats = a.ends[:0], a.cut[:0], learn.Stats{}
		l.begin(&r.trajectory(slot)[0], a.Env)
	}
	for t := range r.horizon {
		r.inputs = r.inputs[:0]
		for slot := range r.actors {
			r.inputs, r.actors[slot].chance = append(r.inputs, r.trajectory(slot)[t].Input), l.rng.Float64()
		}
		// The moves are played where their scores arrive, so on all of the back end's workers.
		err := l.network.Forward(r.inputs, func(slot int, out policynet.Output) {
			r.actors[slot].err = l.act(&r.actors[slot], r.trajectory(slot), t, out)
		})
		for slot := 0; slot < len(r.actors) && err == nil; slot++ {
			err = r.actors[slot].err
		}
		if err != nil {
			return err
		}
	}
	var cut []*decision
	r.inputs = r.inputs[:0]
	for _, a := range r.actors {
		r.inputs, cut = append(r.inputs, a.ends...), append(cut, a.cut...)
		stats.Add(a.stats)
	}
	return l.network.Forward(r.inputs, func(i int, out policynet.Output) { cut[i].next = float64(out.Value) })
}

// act makes decision t of an actor's trajectory by the network's output, and begins the next.
func (l *learner) act(a *actor, trajectory []decision, t int, out policynet.Output) error {
	d, atHorizon := &trajectory[t], t == len(trajectory)-1
	policynet.LogSoftmax(out.Logits)
	d.choice = policynet.Sample(out.Logits, a.chance)
	d.logProb, d.value = float64(out.Logits[d.choice]), float64(out.Value)
	if t > 0 && !trajectory[t-1].last {
		trajectory[t-1].next = d.value
	}
	err := l.follow(d, a, atHorizon)
	if err == nil && !atHorizon {
		l.begin(&trajectory[t+1], a.Env)
	}
	return err
}

// follow plays d's choice, and the forced moves after it without asking the
// network. If the episode ends, it begins the next.
func (l *learner) follow(d *decision, a *actor, atHorizon bool) error {
	var info env.Info
	for a.offered = append(a.offered[:0], d.Actions[d.choice]); len(a.offered) == 1 && !d.last; a.offered = a.Actions(a.offered[:0]) {
		a.idle = idleAfter(a.idle, a.View(), a.ActionSpace().Move(a.View(), a.offered[0]))
		result, err := l.step(a.Env, a.offered[0])
		if err != nil {
			return err
		}
		if info = result.Info; l.IdleLimit > 0 && a.idle > l.IdleLimit && info.End == env.Playing {
			info.End = env.Stalled
		}
		d.credit(result.Reward, info, l.Gamma, &a.stats)
	}
	if info.End == env.StepLimit || info.End == env.Playing && atHorizon {
		l.bootstrap(d, a)
	}
	if !d.last {
		return nil
	}
	a.idle = 0
	_, err := a.Reset()
	return err
}

// credit adds one move's outcome to d and to stats.
func (d *decision) credit(reward float64, info env.Info, gamma float64, stats *learn.Stats) {
	d.reward += d.discount * reward
	d.discount *= gamma
	stats.Steps++
	if info.End == env.Playing {
		return
	}
	d.last = true
	if info.End != env.StepLimit {
		d.discount = 0
	}
	stats.Episodes++
	stats.Cards += info.Cards
	if info.End == env.Won {
		stats.Wins++
	}
}

// bootstrap keeps the position that d led to, whose value d is given at the end of the rollout.
func (l *learner) bootstrap(d *decision, a *actor) {
	a.cut, a.ends = append(a.cut, d), extend(a.ends)
	in := &a.ends[len(a.ends)-1]
	// A value does not depend on the actions, so any one serves.
	in.Actions = append(in.Actions[:0], env.ActionConcede)
	l.net.Observe(in, a.Env)
}

// extend lengthens s by one, keeping the element that an earlier round left there.
func extend[T any](s []T) []T { return slices.Grow(s, 1)[:len(s)+1] }
