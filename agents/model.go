package agents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/model"
)

// FromModel returns the agent that plays game with a model's network, given the bytes
// of its file. For a model on disk, give [Open] the path.
func FromModel(game *engine.Game, file []byte) (Factory, error) {
	m, err := model.Decode(file)
	if err != nil {
		return Factory{}, err
	}
	return fromModel(game, m, newOptions())
}

func fromModel(game *engine.Game, m *model.Model, opts *Options) (Factory, error) {
	player, ok := modelOpeners.Get(m.Algo)
	if !ok {
		return Factory{}, fmt.Errorf("no agent plays a model of algorithm %q; use the program that trained it", m.Algo)
	}
	if err := opts.checkGame(m, game); err != nil {
		return Factory{}, err
	}
	f, err := player.open(game, m, opts)
	if err != nil {
		return Factory{}, err
	}
	f.Name, f.Version = m.Algo, player.version
	f.Describe(m, game)
	return f, nil
}

// Describe sets [Factory.Model] and [Factory.TestDeals] for an agent that plays game with m.
func (f *Factory) Describe(m *model.Model, game *engine.Game) {
	f.Model = new(m.Info)
	if m.CheckGame(game) != nil {
		f.Model.TrainedFor = m.Game
	}
	f.TestDeals = f.TestDeals || seen.TestsWentInto(m)
}

// modelOrShipped returns the model of the options, or else the one that is shipped for
// an agent. One of the algorithms must have trained it.
func modelOrShipped(game *engine.Game, opts *Options, agent string, algos ...string) (*model.Model, error) {
	shipped := models.File(agent, game)
	if opts.transfer() {
		shipped = models.Nearest(agent, game)
	}
	m, err := opts.Model(game, shipped)
	switch {
	case m != nil && !slices.Contains(algos, m.Algo):
		return nil, fmt.Errorf("the model was trained by %s, but this agent needs one trained by %s", m.Algo, strings.Join(algos, " or "))
	case m == nil && err == nil:
		return nil, fmt.Errorf("no %s model is shipped for %s: make one with \"patience train --algo %s\" and name it with the option model=PATH",
			agent, game.Name(), algos[0])
	}
	return m, err
}
