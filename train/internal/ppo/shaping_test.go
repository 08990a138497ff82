package ppo

import (
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/env"
	"github.com/patience/patience/train/learn"
)

// onNoParent counts the cards of the tableau that lie on no parent.
func onNoParent(v *engine.View) (n int) {
	for i := range v.NumPiles() {
		for j, c := range v.Pile(i) {
			if j == 0 || !v.Fits(c, v.Pile(i)[j-1]) {
				n++
			}
		}
	}
	return n
}

func TestTrainingPaysForDiggingAndEndsAtADeadlock(t *testing.T) {
	setup, c := setupOf("thirty-nine-steps", "screened"), small()
	c.DigBonus, c.DeadlockPenalty = 2, 0.25
	e := must(env.New(env.Config{Game: setup.Game, Deals: setup.Deals}))
	var digs, deadlocks int
	for range 20 {
		v := must(e.Reset())
		for result := (env.Result{}); result.Info.End == env.Playing; {
			before, home := onNoParent(v), v.Home()
			result = must(c.step(e, e.Actions(nil)[0]))
			want, end := float64(v.Home()-home+2*(before-onNoParent(v)))/104, e.Info().End
			digs += before - onNoParent(v)
			if end == env.Playing && deadlock.Dead(v) {
				want, end = -0.25, env.Stalled
				deadlocks++
			}
			if !near(result.Reward, want, 1e-12) || result.Info.End != end {
				t.Fatalf("got %+v, want the reward %v and the end %v", result, want, end)
			}
		}
	}
	if digs == 0 || deadlocks == 0 {
		t.Errorf("the games had %d digs and %d deadlocks", digs, deadlocks)
	}
}

func TestARolloutLeavesADeadlockedGameAtOnce(t *testing.T) {
	c := small()
	c.DeadlockPenalty, c.Horizon = 0.25, 40
	l := start(setupOf("thirty-nine-steps", "screened"), c)
	check(t, l.play(new(learn.Stats)))
	fined := 0
	for _, d := range l.rollout.decisions {
		if d.reward < 0 {
			if fined++; !d.last || d.discount != 0 {
				t.Fatalf("a fined decision has last = %t and the discount %v", d.last, d.discount)
			}
		}
	}
	if fined == 0 {
		t.Error("no decision was fined")
	}
	for slot := range c.Envs {
		if deadlock.Dead(l.rollout.envs.Env(slot).View()) {
			t.Errorf("slot %d goes on in a deadlock", slot)
		}
	}
}
