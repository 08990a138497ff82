// Package models holds the networks that are shipped for the built-in games.
package models

import (
	"embed"
	"fmt"
	"sync"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/nn/model"
)

//go:embed value ppo
var files embed.FS

// File returns the model file that is shipped for an agent, "value" or "ppo", and a
// built-in game. If there is none, the error is [io/fs.ErrNotExist].
func File(agent, game string) ([]byte, error) {
	return files.ReadFile(agent + "/" + game + ".safetensors")
}

var (
	runMoves  = valueNet("thieves-of-egypt")
	anyFill   = valueNet("thirty-nine-steps-classic")
	withStock = valueNet("thirty-nine-steps-stock")
	oneDeck   = valueNet("thirty-nine-steps-mini")
	twoDecks  = valueNet("thirty-nine-steps")
)

// Nearest returns the value network of the built-in game that is most like that of v.
func Nearest(v *engine.View) *value.Net {
	switch {
	case v.RunMoves():
		return runMoves()
	case v.Fillers() != 0:
		return anyFill()
	case v.StockLen()+len(v.Waste()) > 0:
		return withStock()
	case v.Decks() == 1:
		return oneDeck()
	}
	return twoDecks()
}

// valueNet returns a function that loads a shipped value network once. Tests load each,
// so a failure is a fault in the build.
func valueNet(name string) func() *value.Net {
	return sync.OnceValue(func() *value.Net {
		net, err := load(name)
		if err != nil {
			panic(fmt.Sprintf("the shipped value model of %s: %v", name, err))
		}
		return net
	})
}

func load(name string) (*value.Net, error) {
	game, err := engine.Load(name)
	if err != nil {
		return nil, err
	}
	file, err := File("value", name)
	if err != nil {
		return nil, err
	}
	m, err := model.Decode(file)
	if err != nil {
		return nil, err
	}
	return value.FromModel(game, m)
}
