package eval

import (
	"fmt"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
)

// SuitesOf returns the suites of a stored run, for [Run] to resume it with. It opens each
// agent and each source anew by its name, so all must be ones that [agents.Open] and
// [deals.Open] know. Resuming the run then finds whether any has changed.
func SuitesOf(run *runs.Run) ([]Suite, error) {
	suites := make([]Suite, len(run.Suites))
	for i, s := range run.Suites {
		if s.Kind == deals.KindCustom {
			return nil, fmt.Errorf("%s: cannot resume: only the program that made the deals of %s can deal them", run.Dir, s.Deals)
		}
		suites[i] = Suite{
			Game: run.Game(i), Deals: s.Deals, Split: deals.Split(s.Split), Seed: s.Seed,
			EpisodesFor: map[string]int{}, Labels: map[string]string{},
		}
		if err := suites[i].openAhead(false); err != nil {
			return nil, fmt.Errorf("%s: cannot resume: %w", run.Dir, err)
		}
		for _, a := range s.Agents {
			spec := a.Spec
			if a.Solver {
				spec += ":nodes=" + a.Options["nodes"]
			}
			name, err := suites[i].addAgent(spec, false, a.Thoughtful)
			if err != nil {
				return nil, fmt.Errorf("%s: cannot resume: %w", run.Dir, err)
			}
			suites[i].EpisodesFor[name], suites[i].Labels[name] = a.Episodes, a.Name
		}
	}
	return suites, nil
}
