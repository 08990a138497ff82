package bridge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/output"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/nn/sparsenet"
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

// A tensor is a [model.Tensor] whose values are little-endian bytes.
type tensor struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
	Data  []byte `json:"data"`
}

// describeModel adds to [describeGame] all that any model's module needs. Name is what it was asked for by.
func describeModel(game *engine.Game, m *model.Model, name string, space env.ObservationSpace) description {
	var tensors []tensor
	for _, t := range m.Tensors {
		data, _ := binary.Append(nil, binary.LittleEndian, t.Data) // it fails only for types of no fixed size
		tensors = append(tensors, tensor{t.Name, t.Shape, data})
	}
	about := describeGame(game, env.Actions(m.Actions), space)
	m.TestDeals, m.Name = seen.TestsWentInto(m), name
	about["network"], about["observation"], about["tensors"], about["trained_on"] = m.Arch, space.Observation(), tensors, lesson{Known: &m.Info}
	about["rules"], about["ways"] = game.Rules(), m.Ways
	return about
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
	about := describeModel(game, m, cmp.Or(r.Model, "ppo"), net.Observation.Space(game))
	// The rules that the network for cards knows.
	deal, err := game.Deal(game.Pack(nil))
	var fits, equals [engine.CardLimit][engine.CardLimit]bool
	for c := range deal.Cards().All() {
		for other := range deal.Cards().All() {
			fits[c][other], equals[c][other] = deal.Fits(c, other), deal.Key(c) == deal.Key(other)
		}
	}
	var flags [][]float32
	for action := range net.Actions.Space(game).Len() {
		flags = append(flags, net.Flags(nil, action))
	}
	about["actions"], about["mask"], about["flags"], about["numbering"] = net.Actions, cmp.Or(m.Mask, string(env.MaskUseful)), flags, policynet.Numbering()
	about["fits"], about["equals"], about["decks"], about["run_moves"] = fits, equals, deal.Decks(), deal.RunMoves()
	return about, err
}

// readValue is like readPolicy, for a value network.
func (*Library) readValue(_ call, r *modelRequest) (any, error) {
	game, m, err := r.model("value", value.AlgoSearch, value.AlgoTD)
	if err == nil {
		_, err = value.FromModel(m)
	}
	if err != nil {
		return nil, err
	}
	kind := env.ObservationSparse
	if m.Arch == poolnet.Arch {
		kind = env.ObservationFeatures
	}
	about := describeModel(game, m, cmp.Or(r.Model, "value"), kind.Space(game))
	about["ceiling"], about["slope"] = poolnet.Ceiling, sparsenet.Slope
	return about, nil
}

type writeModelRequest struct {
	Path string `json:"path"`
	// Rules and Parent are as the library gave them with the model that the tensors began as.
	Rules     engine.Rules `json:"rules"`
	Parent    lesson       `json:"parent"`
	TrainedOn []lesson     `json:"trained_on"`
	Tensors   []tensor     `json:"tensors"`
}

// writeModel stores a network that the caller has changed, once it is known to play.
func (*Library) writeModel(c call, r *writeModelRequest) (any, error) {
	game, err := engine.NewGame(r.Rules)
	if err != nil || r.Parent.Known == nil {
		return nil, cmp.Or(err, errors.New("the model has no parent"))
	}
	m, err := descendant(c.ctx, game, r.Parent, r.TrainedOn)
	if err != nil {
		return nil, err
	}
	for _, t := range r.Tensors {
		data := make([]float32, len(t.Data)/4)
		if _, err := binary.Decode(t.Data, binary.LittleEndian, data); err != nil {
			return nil, err
		}
		m.Tensors = append(m.Tensors, model.Tensor{Name: t.Name, Shape: t.Shape, Data: data})
	}
	if m.Arch == poolnet.Arch {
		weights, err := poolnet.Load(m, value.NumFeatures())
		if err == nil {
			err = weights.CheckRange()
		}
		if err != nil {
			return nil, err
		}
		m.Tensors = weights.Model(m.Features).Tensors
	}
	file, err := m.Encode()
	if err == nil {
		_, err = agents.FromModel(game, file)
	}
	if err != nil {
		return nil, err
	}
	// A program may save again and again to a file that it also plays.
	if err := output.Check(r.Path); err != nil && (!errors.Is(err, output.ErrInput) || !trainrun.IsModel(r.Path)) {
		return nil, err
	}
	return nil, atomicfile.WriteFile(r.Path, file)
}
