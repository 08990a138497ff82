package ppo

import (
	"math"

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

	inputs  []policynet.Input
	chances []float64
	offered []int
	// ends are the positions at which trajectories were cut, by the step limit or the
	// horizon, and cut the decisions that led to them.
	ends []policynet.Input
	cut  []*decision
}

func newRollout(config env.Config, envs, horizon int) (*rollout, error) {
	// The vector shares out the deals. Its slots are stepped singly, since some have forced moves.
	vector, err := env.NewVector(config, envs, 1)
	if err != nil {
		return nil, err
	}
	r := &rollout{
		envs: vector, decisions: make([]decision, envs*horizon), horizon: horizon,
		inputs: make([]policynet.Input, envs), chances: make([]float64, envs),
	}
	return r, vector.Reset(vector.NewBatch())
}

func (r *rollout) trajectory(slot int) []decision { return r.decisions[slot*r.horizon:][:r.horizon] }

// observe writes e's observation and mask to in, reusing its memory.
func (l *learner) observe(in *policynet.Input, e *env.Env) {
	l.net.Observe(in, e.View(), e.Dense)
	in.Actions = e.Actions(in.Actions[:0])
}

// play lets the policy make a horizon of decisions in every environment.
func (l *learner) play(stats *learn.Stats) error {
	r := l.rollout
	r.ends, r.cut = r.ends[:0], r.cut[:0]
	for t := range r.horizon {
		for slot := range r.inputs {
			d := &r.trajectory(slot)[t]
			*d = decision{Input: d.Input, discount: 1}
			l.observe(&d.Input, r.envs.Env(slot))
			r.inputs[slot], r.chances[slot] = d.Input, l.rng.Float64()
		}
		err := l.network.Forward(r.inputs, func(slot int, out policynet.Output) {
			trajectory := r.trajectory(slot)
			d := &trajectory[t]
			policynet.LogSoftmax(out.Logits)
			d.choice = sample(out.Logits, r.chances[slot])
			d.logProb, d.value = float64(out.Logits[d.choice]), float64(out.Value)
			if t > 0 && !trajectory[t-1].last {
				trajectory[t-1].next = d.value
			}
		})
		if err != nil {
			return err
		}
		for slot := range r.inputs {
			if err := l.follow(&r.trajectory(slot)[t], r.envs.Env(slot), t == r.horizon-1, stats); err != nil {
				return err
			}
		}
	}
	return l.network.Forward(r.ends, func(i int, out policynet.Output) { r.cut[i].next = float64(out.Value) })
}

// follow plays d's choice in e, and the forced moves after it without asking the
// network. If the episode ends, it begins the next.
func (l *learner) follow(d *decision, e *env.Env, atHorizon bool, stats *learn.Stats) error {
	r := l.rollout
	var info env.Info
	for r.offered = append(r.offered[:0], d.Actions[d.choice]); len(r.offered) == 1 && !d.last; r.offered = e.Actions(r.offered[:0]) {
		result, err := l.step(e, r.offered[0])
		if err != nil {
			return err
		}
		info = result.Info
		d.credit(result.Reward, info, l.Gamma, stats)
	}
	if info.End == env.StepLimit || info.End == env.Playing && atHorizon {
		l.bootstrap(d, e)
	}
	if !d.last {
		return nil
	}
	_, err := e.Reset()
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
func (l *learner) bootstrap(d *decision, e *env.Env) {
	r := l.rollout
	r.cut, r.ends = append(r.cut, d), extend(r.ends)
	in := &r.ends[len(r.ends)-1]
	l.net.Observe(in, e.View(), e.Dense)
	// A value does not depend on the actions, so any one serves.
	in.Actions = append(in.Actions[:0], env.ActionConcede)
}

// extend lengthens s by one, keeping the element that an earlier round left there.
func extend[T any](s []T) []T {
	if len(s) < cap(s) {
		return s[:len(s)+1]
	}
	var zero T
	return append(s, zero)
}

// sample returns the index at which the probabilities add up to more than chance.
func sample(logProbs []float32, chance float64) int {
	likeliest := 0
	for i, l := range logProbs {
		if chance -= math.Exp(float64(l)); chance < 0 {
			return i
		}
		if l > logProbs[likeliest] {
			likeliest = i
		}
	}
	return likeliest // rounding left a little over
}
