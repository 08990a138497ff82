package main

import (
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLinearQBeatsGreedy(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, run())
	game := must(engine.Load("thieves-of-egypt"))

	// The model was chosen on the validation deals of seed 0.
	suite := eval.Suite{Game: game, Split: deals.Validation, Seed: 1, Episodes: 1000}
	suite.Agents = []agents.Factory{must(agents.Open(game, "runs/linear-q")), must(agents.Open(game, "greedy"))}
	must(eval.Run(t.Context(), []eval.Suite{suite}, eval.Options{Out: "runs/eval"}))
	c := must(compare.Policies(t.Context(), []string{"runs/eval"}, 0))
	if t.Log(c.Agents[0].WinRate, c.Agents[1].WinRate, c.Sentences); c.AgentPairs[0].Verdict != compare.Better {
		t.Error("it is no better than greedy")
	}
}
