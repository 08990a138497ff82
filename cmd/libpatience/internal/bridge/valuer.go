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

type valuerRequest struct {
	Valuer int64 `json:"valuer"`
}

// estimate returns the valuer's values of some of a tree's nodes.
func (r *valuerRequest) estimate(l *Library, t *env.Tree, nodes ...int) ([]valuation, error) {
	// Threads may share a valuer, so it is not locked while the object that has the positions is.
	found, ok := l.objects.Load(r.Valuer)
	if !ok {
		return nil, errClosed
	}
	v, ok := found.(*entry).object.(*valuer)
	if !ok {
		return nil, fmt.Errorf("object %d is no valuer", r.Valuer)
	}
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
func (e *environments) value(c call, r *valuerRequest) (any, error) {
	t, err := env.NewTree(e.present(), env.TreeOptions{Workers: 1})
	if err != nil {
		return nil, err
	}
	return r.estimate(c.library, t, 0)
}

// scores writes those of some nodes.
func (t *tree) scores(c call, r *valuerRequest) (any, error) {
	nodes, badNodes := all[int](c.memory.Nodes, "nodes")
	scores, badScores := elements[float32](c.memory.Values, "values", len(nodes))
	if err := cmp.Or(badNodes, badScores); err != nil {
		return nil, err
	}
	values, err := r.estimate(c.library, t.Tree, nodes...)
	for i := range values {
		scores[i] = values[i].Score
	}
	return nil, err
}
