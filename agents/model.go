package agents

import (
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/model"
)

// FromModel returns the agent that plays game with the network m.
func FromModel(game *engine.Game, m *model.Model) (f Factory, err error) {
	f.Name = m.Algo
	f.Model = &ModelInfo{Hash: m.Hash, Algo: m.Algo, Deals: m.Deals, Split: m.Split, Seed: m.Seed, Teacher: m.Teacher}
	switch m.Algo {
	case "ppo":
		f.New, err = ppoAgents(game, m)
	default:
		err = fmt.Errorf("no agent plays a model of algorithm %q", m.Algo)
	}
	return f, err
}
