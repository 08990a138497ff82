package ppo

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/bit"
)

// step is [env.Env.Step] with the rewards that training adds. With a deadlock penalty, the
// result ends the episode at the move that is proved to lose it, though e could go on.
func (c *Config) step(e *env.Env, action int) (env.Result, error) {
	v, before := e.View(), 0
	if c.DigBonus > 0 {
		before = heads(v)
	}
	result, err := e.Step(action)
	if err != nil {
		return result, err
	}
	if c.DigBonus > 0 {
		result.Reward += c.DigBonus * float64(before-heads(v)) / float64(v.NumCards())
	}
	if c.DeadlockPenalty > 0 && result.Info.End == env.Playing && deadlock.Dead(v) {
		result.Reward, result.Terminated, result.Info.End = -c.DeadlockPenalty, true, env.Stalled
	}
	return result, nil
}

// heads counts the cards of the tableau that are still to be dug out: those that lie on no parent, unless they may fill their space.
func heads(v *engine.View) (n int) {
	for i := range v.NumPiles() {
		pile := v.Pile(i)
		for j, c := range pile {
			n += bit.Of(j == 0 && !v.Fills(c) || j > 0 && !v.Fits(c, pile[j-1]))
		}
	}
	return n
}

// idleAfter returns the number of reversible moves in a row once m is played in v, where there
// were so many before. The legal mask allows them without end. A policy that takes to them loses
// nothing that a step limit's bootstrap would show, and then sees no more games end, so it cannot
// recover: [Config.IdleLimit] makes that a loss.
func idleAfter(idle int, v *engine.View, m engine.Move) int {
	if m != engine.NoMove && v.Reversible(m) {
		return idle + 1
	}
	return 0
}

// countIdle sets the actor's count from its episode, since a checkpoint does not hold it.
func (a *actor) countIdle() error {
	s, err := a.Deal()
	a.idle = 0
	for _, m := range a.Moves(nil) {
		a.idle = idleAfter(a.idle, &s.View, m)
		s.Do(m)
	}
	return err
}
