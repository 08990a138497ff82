package agents_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// The fixture is the first release's value model of the mini game. So that it can be
// compressed, its first layer is rounded as play rounds it, and untrained rows are zero.
func TestAModelOfTheFirstReleasePlaysAtLeastAsWell(t *testing.T) {
	f := must(os.Open("testdata/td-mini-v1.safetensors.gz"))
	defer f.Close()
	file, g := must(io.ReadAll(must(gzip.NewReader(f)))), must(engine.Load("thirty-nine-steps-mini"))
	for _, c := range []struct {
		spec string
		// wins is what that release won with this file.
		deals, wins int
	}{{"value", 400, 50}, {"planner:budget=5", 40, 15}} {
		agent, wins := must(agents.OpenWith(g, c.spec, file)).New(), 0
		for i := range c.deals {
			e := episode(g, "shuffled", i, env.DefaultMaxSteps)
			agent.Reset(0)
			if must(e.Play(agent, nil)); e.State.Won() {
				wins++
			}
		}
		if wins < c.wins {
			t.Errorf("%s wins %d of %d deals, and won %d", c.spec, wins, c.deals, c.wins)
		}
	}
}

// The fixtures fix what the macro actions, their flags and the tokens mean to a stored policy.
func TestStoredPoliciesOfMacroActionsPlayAsTheyDid(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps-mini"))
	for observation, want := range map[string]int{"cards": 1128, "features": 638} {
		packed := must(os.ReadFile("testdata/ppo-macro-" + observation + ".safetensors.gz"))
		agent, cards := must(agents.FromModel(g, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))))).New(), 0
		for i := range 100 {
			e := episode(g, "screened", i, env.DefaultMaxSteps)
			agent.Reset(0)
			must(e.Play(agent, nil))
			cards += e.State.Home()
		}
		// Kernels round differently, which may break a near tie otherwise.
		if max(cards-want, want-cards) > want/50 {
			t.Errorf("on %s, %d cards went home, not %d", observation, cards, want)
		}
	}
}
