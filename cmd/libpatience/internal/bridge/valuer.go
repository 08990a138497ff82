package bridge

import (
	"cmp"
	"fmt"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A valuer is a value network, which is asked about the positions of environments and trees.
type valuer struct {
	game *engine.Game
	net  *value.Net
}

type valuation struct {
	Win   float32 `json:"win"`
	Cards float32 `json:"cards"`
	Score float32 `json:"score"`
}

func (l *Library) openValuer(_ call, r *modelRequest) (any, error) {
	game, m, err := r.model("value", value.AlgoSearch, value.AlgoTD)
	if err != nil {
		return nil, err
	}
	net, err := value.FromModel(m)
	if err != nil {
		return nil, err
	}
	return l.open(&valuer{game, net}, description{"ways": net.Ways()}), nil
}

// estimate returns the values of some of a tree's nodes.
func (v *valuer) estimate(t *env.Tree, nodes ...int) ([]valuation, error) {
	if game := t.Game(); game.Hash() != v.game.Hash() {
		return nil, fmt.Errorf("the network is for %s, not %s", v.game.Name(), game.Name())
	}
	values, err := v.net.OfNodes(nil, t, nodes)
	valuations := make([]valuation, len(values))
	for i, v := range values {
		valuations[i] = valuation{v.Win, v.Cards, v.Score()}
	}
	return valuations, err
}

// value returns a list of the value of a single environment's position.
func (v *valuer) value(c call, r *ofSettings) (any, error) {
	t, _, err := r.tree(c.library, env.TreeOptions{Workers: 1})
	if err != nil {
		return nil, err
	}
	return v.estimate(t, 0)
}

func (v *valuer) macros(c call, r *ofSettings) (any, error) {
	t, e, err := r.tree(c.library, env.TreeOptions{Workers: 1})
	if err != nil {
		return nil, err
	}
	nodes, moves, badMoves := macroMoves(t, e)
	values, err := v.estimate(t, nodes...)
	return map[string]any{"moves": moves, "values": values}, cmp.Or(err, badMoves)
}

// scores writes those of some nodes of the tree that the request is of.
func (v *valuer) scores(c call, r *ofSettings) (any, error) {
	nodes, badNodes := all[int](c.memory.Nodes, "nodes")
	scores, badScores := elements[float32](c.memory.Values, "values", len(nodes))
	if err := cmp.Or(badNodes, badScores); err != nil {
		return nil, err
	}
	return nil, c.library.with(r.Of, func(o any) error {
		values, err := v.estimate(o.(*tree).Tree, nodes...)
		for i := range values {
			scores[i] = values[i].Score
		}
		return err
	})
}
