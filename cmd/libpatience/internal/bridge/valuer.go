package bridge

import (
	"fmt"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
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

func (l *Library) openValuer(_ call, r *modelRequest) (any, error) {
	game, m, err := r.model("value", value.AlgoSearch, value.AlgoTD)
	if err != nil {
		return nil, err
	}
	net, err := value.FromModel(m)
	if err != nil {
		return nil, err
	}
	return l.open(&valuer{game, value.Judge{Net: net}}, opened{}), nil
}

type valueRequest struct {
	// Of is the handle of a single environment.
	Of int64 `json:"of"`
}

// subject returns a clone of the environment that a request is about.
func (v *valuer) subject(c call, r *valueRequest) (e *env.Env, err error) {
	if err := c.library.with(r.Of, func(o any) error {
		e = o.(*environments).vector.Env(0).Clone()
		return checkBegun(e)
	}); err != nil {
		return nil, err
	}
	if game := e.Config().Game; game.Hash() != v.game.Hash() {
		return nil, fmt.Errorf("the network is for %s, not %s", v.game.Name(), game.Name())
	}
	return e, nil
}

func (v *valuer) estimate(p *macro.Position) *valuation {
	estimate := v.judge.Value(p)
	return &valuation{estimate.Win, estimate.Cards, estimate.Score()}
}

func (v *valuer) value(c call, r *valueRequest) (any, error) {
	e, err := v.subject(c, r)
	if err != nil {
		return nil, err
	}
	return v.estimate(new(v.judge.Reset(e.View()))), nil
}

func (v *valuer) macros(c call, r *valueRequest) (any, error) {
	e, err := v.subject(c, r)
	if err != nil {
		return nil, err
	}
	return macroMoves(e, &v.judge.Tree, new(v.judge.Reset(e.View())), v.estimate)
}
