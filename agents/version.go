package agents

import "slices"

// versions holds the version of each built-in agent's play. Raise one whenever the
// same deal, seed, options and model could give other moves, so that an evaluation
// begun before the change is not finished after it. Rollout plays by greedy, and the
// planner asks the solver, so each rises with the other.
var versions = map[string]int{
	"random":    1,
	"greedy":    1,
	"rollout":   1,
	"heuristic": 4,
	"ppo":       1,
	"value":     2,
	"planner":   7,
}

// modelVersion returns the version of the agent that plays a model of the given
// algorithm when it is opened by the model alone.
func modelVersion(algo string) int {
	if slices.Contains(algorithms["value"], algo) {
		return versions["value"]
	}
	return versions[algo]
}
