package deals_test

import (
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestLevelsAreCalibratedToGreedy(t *testing.T) {
	game, err := engine.Load("thirty-nine-steps")
	if err != nil {
		t.Fatal(err)
	}
	greedy, err := agents.Open(game, "greedy")
	if err != nil {
		t.Fatal(err)
	}
	const episodes = 2000
	for _, level := range []struct {
		name      string
		low, high float64
	}{
		{"winnable:easy", 0.35, 0.45},
		{"winnable:medium", 0.03, 0.15},
		{"winnable:hard", 0, 0.01},
	} {
		source, err := deals.Open(game, level.name, deals.Validation, 0)
		if err != nil {
			t.Fatal(err)
		}
		agent, wins := greedy.New(), 0
		for i := range episodes {
			e := agents.Episode{StepsLeft: 1000}
			if e.State, err = source.Deal(i); err != nil {
				t.Fatal(err)
			}
			agent.Reset(0)
			if _, err := e.Play(agent, nil); err != nil {
				t.Fatal(err)
			}
			if e.State.Won() {
				wins++
			}
		}
		t.Logf("%s: greedy wins %d of %d", level.name, wins, episodes)
		if rate := float64(wins) / episodes; rate < level.low || rate >= level.high {
			t.Errorf("%s: greedy wins %.3f, want from %v to below %v", level.name, rate, level.low, level.high)
		}
	}
}
