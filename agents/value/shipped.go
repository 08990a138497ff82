package value

import (
	"fmt"
	"sync"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/model"
)

// shipped holds, by the name of a built-in game, a function that loads its network once.
// Tests load each, so a failure is a fault in the build.
var shipped = func() map[string]func() *Net {
	all := map[string]func() *Net{}
	for _, name := range engine.Games() {
		all[name] = sync.OnceValue(func() *Net {
			net, err := load(name)
			if err != nil {
				panic(fmt.Sprintf("the shipped value model of %s: %v", name, err))
			}
			return net
		})
	}
	return all
}()

func load(name string) (*Net, error) {
	game, err := engine.Load(userfile.Shipped + name)
	if err != nil {
		return nil, err
	}
	m, err := model.Decode(models.File("value", game))
	if err != nil {
		return nil, err
	}
	return FromModel(m)
}

// Shipped returns the network that is shipped for the rules of game. For other rules than
// those of a built-in game, use [Nearest] or train one.
func Shipped(game *engine.Game) (*Net, error) {
	net := shipped[game.BuiltIn()]
	if net == nil {
		return nil, fmt.Errorf("no value model is shipped for %s", game.Name())
	}
	return net(), nil
}

// Nearest returns the shipped network of the built-in game that is most like the position.
func Nearest(v *engine.View) *Net {
	name := "thirty-nine-steps"
	switch {
	case v.RunMoves():
		name = "thieves-of-egypt"
	case v.Fillers() != 0:
		name = "thirty-nine-steps-classic"
	case v.StockLen()+len(v.Waste()) > 0:
		name = "thirty-nine-steps-stock"
	case v.Decks() == 1:
		name = "thirty-nine-steps-mini"
	}
	return shipped[name]()
}
