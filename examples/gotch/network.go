//go:build torch

package main

import (
	"sync"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/env"
)

const (
	width = 32
	kinds = env.TokenEnd - env.TokenGroup
)

// A network adds up each group's embeddings, rectifies the sum, and adds up the groups of each kind. Two layers follow.
type network struct {
	space         env.ObservationSpace
	weights       *nn.VarStore
	table         *ts.Tensor
	hidden, score *nn.Linear
	busy          sync.Mutex
}

func newNetwork(space env.ObservationSpace) *network {
	weights := nn.NewVarStore(gotch.CPU)
	root := weights.Root()
	return &network{
		space: space, weights: weights,
		table:  root.MustNewVar("table", []int64{int64(space.Limit()), width}, nn.NewUniformInit(-0.02, 0.02)),
		hidden: nn.NewLinear(root.Sub("hidden"), kinds*width, width, nn.DefaultLinearConfig()),
		score:  nn.NewLinear(root.Sub("score"), width, 1, nn.DefaultLinearConfig()),
	}
}

// forward returns a score for each row of tokens.
func (n *network) forward(rows [][]int32) *ts.Tensor {
	var tokens, starts, places []int64
	for i, row := range rows {
		for _, token := range row[2:] {
			if token == env.TokenEnd {
				break
			} else if token < env.TokenEnd {
				starts, places = append(starts, int64(len(tokens))), append(places, int64(i*kinds)+int64(token-env.TokenGroup))
			}
			tokens = append(tokens, int64(token))
		}
	}
	const sum = 0 // the bag's mode
	groups, _, _, _ := ts.MustEmbeddingBag(n.table, ts.MustOfSlice(tokens), ts.MustOfSlice(starts), false, sum, false, ts.None, false)
	x := ts.MustZeros([]int64{int64(len(rows) * kinds), width}, gotch.Float, gotch.CPU).MustIndexAdd(0, ts.MustOfSlice(places), groups.MustRelu(true), true)
	x = x.MustView([]int64{-1, kinds * width}, true).MustLayerNorm([]int64{kinds * width}, ts.None, ts.None, 1e-5, false, true)
	return n.score.Forward(n.hidden.Forward(x).MustRelu(true)).MustView([]int64{-1}, true)
}

// Evaluate makes the network a [value.Evaluator].
func (n *network) Evaluate(b *value.Batch) (values []value.Value, err error) {
	rows := rowsOf(b.Observe(n.space))
	n.busy.Lock()
	defer n.busy.Unlock()
	for _, score := range n.forward(rows).Float64Values(true) {
		values = append(values, value.Scored(float32(score)))
	}
	return values, nil
}
