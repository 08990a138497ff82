package agents

import (
	"errors"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/internal/nn/policynet"
)

// Raise an agent's version whenever the same deal, seed, options and model could give other
// moves, so that an evaluation begun before the change is not finished after it. Rollout
// plays by greedy, and the planner asks the solver, so each rises with the other.
func init() {
	const ppoVersion, valueVersion = 1, 3
	if err := errors.Join(
		Register("random", 1, openRandom),
		Register("greedy", 1, openGreedy),
		Register("rollout", 1, openRollout),
		Register("heuristic", 4, openHeuristic),
		Register("ppo", ppoVersion, openPPO),
		Register("value", valueVersion, openValue),
		Register("planner", 11, openPlanner),

		RegisterEvaluator(value.AlgoSearch, valueVersion, openNet),
		RegisterEvaluator(value.AlgoTD, valueVersion, openNet),
		modelOpeners.Add(policynet.Algo, versioned[modelPlayer]{ppoVersion, playPPO}),
	); err != nil {
		panic(err)
	}
}
