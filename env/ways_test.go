package env_test

import (
	flags "flag"
	"testing"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

var (
	waysDeals = flags.Int("ways.deals", 200, "screened deals on which to measure what the macro actions lose")
	waysNodes = flags.Int("ways.nodes", 20_000, "the solver's budget for each")
)

// A win is kept only if the solver's own line can be followed, so this overstates what is lost.
func TestMacroActionsKeepNearlyEveryWinOfMini(t *testing.T) {
	g := load(mini)
	e := must(env.New(env.Config{Game: g, Actions: env.ActionsMacro, Deals: must(deals.Open(g, "screened", deals.Validation, 0))}))
	verdicts, kept := map[solver.Verdict]int{}, 0
	for range *waysDeals {
		must(e.Reset())
		r := solver.Solve(t.Context(), must(e.Deal()), solver.Options{Nodes: *waysNodes})
		verdicts[r.Verdict]++
		actions, _, err := e.ActionsOf(r.Line)
		check(t, err)
		for _, action := range actions {
			must(e.Step(action))
		}
		if e.Info().End == env.Won {
			kept++
		}
	}
	t.Logf("the verdicts are %v, and macro actions win %d", verdicts, kept)
	if won := verdicts[solver.Winnable]; won < *waysDeals/2 || 100*kept < 99*won {
		t.Error("that is too few")
	}
}
