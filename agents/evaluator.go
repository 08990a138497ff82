package agents

import (
	"errors"
	"fmt"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/registry"
	"github.com/patience/patience/model"
)

// An EvaluatorOpener is like a [ModelOpener], for a model that values positions.
type EvaluatorOpener func(game *engine.Game, m *model.Model) (value.Evaluator, error)

var evaluators = registry.Registry[EvaluatorOpener]{Kind: "the evaluator of algorithm"}

// RegisterEvaluator is [RegisterModel] for an algorithm whose models value positions. One of them plays as
// "value" does, and the option model=PATH gives it to that agent or to "planner".
func RegisterEvaluator(algo string, version int, open EvaluatorOpener) error {
	if open == nil {
		return fmt.Errorf("the evaluator of algorithm %q needs an opener", algo)
	}
	if err := RegisterModel(algo, version, func(game *engine.Game, m *model.Model) (Factory, error) {
		net, err := open(game, m)
		return playValue(net), err
	}); err != nil {
		return err
	}
	return evaluators.Add(algo, open)
}

func openNet(_ *engine.Game, m *model.Model) (value.Evaluator, error) { return value.FromModel(m) }

// OpenGuided is [Open] for "value" or "planner", with any evaluator in place of a model's network.
// Tables mark its name, and know nothing of what it learned from unless [Factory.Describe] tells them.
func OpenGuided(game *engine.Game, spec string, net value.Evaluator) (Factory, error) {
	if net == nil {
		return Factory{}, errors.New("no network is given")
	}
	opts := newOptions()
	opts.guide = net
	f, err := openSpec(game, spec, opts)
	if err == nil && f.Options["network"] == "" {
		return Factory{}, fmt.Errorf("agent %q takes no network; value and planner do", spec)
	}
	f.Name += " (own network)"
	return f, err
}

// evaluator returns the one given to [OpenGuided], or else that of the option "model" or the shipped one.
func (o *Options) evaluator(game *engine.Game) (value.Evaluator, error) {
	if o.guide != nil {
		if o.Text("model") != "" {
			return nil, errors.New("both a network and the option model are given")
		}
		o.used["network"] = "own"
		return o.guide, nil
	}
	m, err := modelOrShipped(game, o, "value", evaluators.Names()...)
	if err != nil {
		return nil, err
	}
	open, _ := evaluators.Get(m.Algo)
	return open(game, m)
}
