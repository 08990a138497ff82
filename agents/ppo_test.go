package agents

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/policynet"
)

// Random weights like masked moves as well as any, so only the mask keeps them out.
func TestPPOPlaysItsLikeliestMoveUnderTheMask(t *testing.T) {
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	game, err := engine.Load("thieves-of-egypt")
	ok(err)
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	ok(err)
	for i, arch := range []string{"piles", "flat"} {
		net, err := policynet.New(game, arch, 16)
		ok(err)
		net.Randomize(rand.New(rand.NewPCG(1, 2)))
		m := net.Model()
		m.RulesHash = game.Hash()
		newAgent, err := ppoAgents(game, m)
		ok(err)
		state, err := source.Deal(i)
		ok(err)
		agent, episode, choices := newAgent().(Explainer), Episode{State: state, StepsLeft: env.DefaultMaxSteps}, 0
		for {
			turn := episode.Turn(new(Turn))
			useful, move := turn.Useful(nil), agent.Act(turn)
			why, sum := agent.Explain(), 0.0
			if !slices.Equal(why.Moves, useful) || (move == GiveUp) != (len(useful) == 0) {
				t.Fatalf("%s: it chose %v among %v, but the mask allows %v", arch, move, why.Moves, useful)
			}
			if move == GiveUp {
				break
			}
			for _, p := range why.Scores {
				sum += p
			}
			if math.Abs(sum-1) > 1e-5 || why.Scores[slices.Index(useful, move)] != slices.Max(why.Scores) {
				t.Fatalf("%s: it chose %v, but explains %+v", arch, move, why)
			}
			choices += min(1, len(useful)-1)
			ok(episode.Apply(move))
		}
		if choices == 0 {
			t.Errorf("%s: it never had a choice", arch)
		}
	}
}
