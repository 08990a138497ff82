package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
)

type modelRequest struct {
	Game string `json:"game"`
	// Model is the path of a network's file or run, or empty for the shipped one.
	Model string `json:"model"`
}

// model returns the game of s and its model, or the one that is shipped for an agent. One of
// the algorithms must have trained it.
func (s *modelRequest) model(agent string, algos ...string) (game *engine.Game, m *model.Model, err error) {
	if game, err = engine.Load(s.Game); err != nil {
		return nil, nil, err
	}
	switch shipped := models.File(agent, game); {
	case s.Model != "":
		m, _, err = trainrun.ReadModel(s.Model, game.Name())
	case shipped != nil:
		m, err = model.Decode(shipped)
	default:
		err = fmt.Errorf("no %s model is shipped for %s: give the path of one", agent, game.Name())
	}
	if err != nil {
		return nil, nil, err
	}
	if !slices.Contains(algos, m.Algo) {
		return nil, nil, fmt.Errorf("the model was trained by %s, not by %s", m.Algo, strings.Join(algos, " or "))
	}
	return game, m, m.CheckGame(game)
}

// readPolicy returns all that is needed to build a PPO model's network in another library.
func (*Library) readPolicy(_ call, r *modelRequest) (any, error) {
	game, m, err := r.model("ppo", policynet.Algo)
	if err != nil {
		return nil, err
	}
	net, err := policynet.Load(game, m)
	if err != nil {
		return nil, err
	}
	o := newObserver(game, net.Observation())
	// The rules that the network for cards knows.
	deal, err := game.Deal(game.Pack(nil))
	var fits, equals [engine.CardLimit][engine.CardLimit]bool
	for c := range deal.Cards().All() {
		for other := range deal.Cards().All() {
			fits[c][other], equals[c][other] = deal.Fits(c, other), deal.Key(c) == deal.Key(other)
		}
	}
	about := describeGame(game, &o)
	about["network"], about["observation"], about["mask"] = m.Arch, o.kind, cmp.Or(m.Mask, string(env.MaskUseful))
	m.TestDeals, m.Name = seen.TestsWentInto(m), cmp.Or(r.Model, "ppo")
	about["trained_on"] = lesson{Known: &m.Info}
	about["layers"], about["params"] = net.Layers, net.Params
	about["fits"], about["equals"], about["decks"], about["run_moves"] = fits, equals, deal.Decks(), deal.RunMoves()
	return about, err
}
