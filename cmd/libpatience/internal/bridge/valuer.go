package bridge

import (
	"context"
	"fmt"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// A valuer is a value network, which is asked about environments' positions.
type valuer struct {
	game  *engine.Game
	judge value.Judge
}

type valuation struct {
	Win   float32 `json:"win"`
	Cards float32 `json:"cards"`
	Score float32 `json:"score"`
}

func newValuer(_ context.Context, r *request) (object, opened, error) {
	game, m, err := r.model("value", value.AlgoSearch, value.AlgoTD)
	if err != nil {
		return nil, nil, err
	}
	net, err := value.FromModel(m)
	return &valuer{game, value.Judge{Net: net}}, opened{}, err
}

func (*valuer) close() {}

func (v *valuer) call(_ context.Context, r *request, _ *Memory) (any, error) {
	if r.of == nil || r.Op != "value" && r.Op != "macros" {
		return nil, unknownOp(r)
	}
	if err := checkBegun(r.of); err != nil {
		return nil, err
	}
	if game := r.of.Config().Game; game.Hash() != v.game.Hash() {
		return nil, fmt.Errorf("the network is for %s, not %s", v.game.Name(), game.Name())
	}
	judge := func(p *macro.Position) *valuation {
		estimate := v.judge.Value(p)
		return &valuation{estimate.Win, estimate.Cards, estimate.Score()}
	}
	root := v.judge.Reset(r.of.View())
	if r.Op == "value" {
		return judge(&root), nil
	}
	return macroMoves(r.of, &v.judge.Tree, &root, judge)
}
