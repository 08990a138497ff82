package agents

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/suggest"
)

// A Factory makes agents of one kind for one game, one for each worker, and says
// what they are. To evaluate your own agent, fill in Name and New.
type Factory struct {
	// Name labels the agent in tables.
	Name string
	// New returns a fresh agent. Goroutines may call it at once.
	New func() Agent
	// Seed is the agent's own seed, from which each episode's is derived.
	Seed uint64
	// Thoughtful shows the agent the stock's order, so its results are a bound.
	Thoughtful bool
	// Options holds the value of each option, defaults included.
	Options map[string]string
	// Model describes the agent's network, if it has one.
	Model *ModelInfo
}

// ModelInfo says which network an agent plays with, and where it came from.
type ModelInfo struct {
	// Hash is the SHA-256 of the model file, in hexadecimal.
	Hash string `json:"hash"`
	// Algo is the training algorithm: "td" or "ppo".
	Algo string `json:"algo"`
	// Deals, Split and Seed name the deals that it was trained on.
	Deals string `json:"deals"`
	Split string `json:"split"`
	Seed  uint64 `json:"seed"`
	// Teacher names the agent whose games began its training, if one did.
	Teacher string `json:"teacher,omitempty"`
}

// Names returns the names of the built-in agents, weakest first.
func Names() []string { return []string{"random", "greedy"} }

// Open returns the agent that spec names, for game: a built-in name, the path of
// a model file, or the folder of a one-game training run. Options follow a colon,
// as in "planner:budget=500,seed=1".
func Open(game *engine.Game, spec string) (Factory, error) {
	f := Factory{Name: spec}
	switch spec {
	case "random":
		f.New = func() Agent { return &random{} }
	case "greedy":
		order := [numKinds]moveKind{toFoundation, fromWaste, inTableau, toSpace, fromStock}
		if game.Rules().RunMoves {
			order = [numKinds]moveKind{inTableau, fromWaste, toFoundation, toSpace, fromStock}
		}
		f.New = func() Agent { return &greedy{order: order} }
	default:
		return f, suggest.Unknown("agent", spec, Names())
	}
	return f, nil
}
