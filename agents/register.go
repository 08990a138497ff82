package agents

import (
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/registry"
	"github.com/patience/patience/model"
)

// An Opener returns the factory of an agent for a game. It reads the options that it knows
// from opts, and need fill in only [Factory.New]. It returns an error if it cannot play the game.
type Opener func(game *engine.Game, opts *Options) (Factory, error)

// A ModelOpener returns the factory of the agent that plays game with a model, which was
// trained for those rules unless the user asks for a transfer: so it must check that the tensors
// fit. It need fill in only [Factory.New], and must not change the model.
type ModelOpener func(game *engine.Game, m *model.Model) (Factory, error)

// A modelPlayer is a [ModelOpener] that may also read options.
type modelPlayer func(game *engine.Game, m *model.Model, opts *Options) (Factory, error)

type versioned[T any] struct {
	version int
	open    T
}

var (
	// Evaluations list the solver among the agents.
	openers      = registry.Registry[versioned[Opener]]{Kind: "agent", Reserved: []string{"solver"}}
	modelOpeners = registry.Registry[versioned[modelPlayer]]{Kind: "the agent of algorithm"}
)

// Register makes an agent known by name to [Open], and so to every config and command of
// this program. The version, from 1, is its [Factory.Version]. A name is in lower case, and
// may be registered once.
func Register(name string, version int, open Opener) error {
	if version < 1 || open == nil {
		return fmt.Errorf("agent %q needs a version from 1, and an opener", name)
	}
	return openers.Add(name, versioned[Opener]{version, open})
}

// RegisterModel names the agent that plays the models of a training algorithm. With it, [Open]
// takes such a model's file or its run's folder, and training can validate it. The version,
// from 1, is the agent's [Factory.Version].
func RegisterModel(algo string, version int, open ModelOpener) error {
	if version < 1 || open == nil {
		return fmt.Errorf("the agent of algorithm %q needs a version from 1, and an opener", algo)
	}
	return modelOpeners.Add(algo, versioned[modelPlayer]{version, func(game *engine.Game, m *model.Model, _ *Options) (Factory, error) {
		return open(game, m)
	}})
}

// Names returns the names of the built-in agents, in the order that tables use, and then
// those that were registered.
func Names() []string { return openers.Names() }

// Algorithms returns the names of the training algorithms whose models can be played.
func Algorithms() []string { return modelOpeners.Names() }
