//go:build torch

package main

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/libtch"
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
	// Gotch's default weights are some twenty times PyTorch's, and the network would not learn from them.
	root, small := weights.Root(), &nn.LinearConfig{WsInit: nn.NewUniformInit(-0.1, 0.1), BsInit: nn.NewConstInit(0), Bias: true}
	return &network{
		space: space, weights: weights,
		table:  root.MustNewVar("table", []int64{int64(space.Limit()), width}, nn.NewUniformInit(-0.02, 0.02)),
		hidden: nn.NewLinear(root.Sub("hidden"), kinds*width, width, small),
		score:  nn.NewLinear(root.Sub("score"), width, 1, small),
	}
}

// forward returns a score for each row of tokens.
func (n *network) forward(rows [][]int32) *ts.Tensor {
	tokens, starts, places := make([]int32, 0, len(rows)*n.space.Len()), []int32{}, []int64{}
	for i, row := range rows {
		row = row[2:slices.Index(row, env.TokenEnd)]
		for at, token := range row {
			if token < env.TokenEnd { // a group begins
				starts, places = append(starts, int32(len(tokens)+at)), append(places, int64(i*kinds)+int64(token-env.TokenGroup))
			}
		}
		tokens = append(tokens, row...)
	}
	groups, index := embeddingBag(n.table, tokens, starts).MustRelu(true), ts.MustOfSlice(places)
	pooled := ts.MustZeros([]int64{int64(len(rows) * kinds), width}, gotch.Float, gotch.CPU).MustIndexAdd(0, index, groups, true)
	pooled = pooled.MustView([]int64{-1, kinds * width}, true)
	normal := ts.MustLayerNorm(pooled, []int64{kinds * width}, ts.None, ts.None, 1e-5, false)
	hidden := n.hidden.Forward(normal).MustRelu(true)
	defer drop(groups, index, pooled, normal, hidden)
	return n.score.Forward(hidden).MustView([]int64{-1}, true)
}

func drop(tensors ...*ts.Tensor) {
	for _, t := range tensors {
		t.MustDrop()
	}
}

// embeddingBag sums the table's rows for each bag of tokens. In gotch 0.9.1, ts.EmbeddingBag writes past the memory that it gives its four results.
func embeddingBag(table *ts.Tensor, tokens, starts []int32) *ts.Tensor {
	var results [4]libtch.Ctensor
	listed, offsets := ts.MustOfSlice(tokens), ts.MustOfSlice(starts)
	defer drop(listed, offsets)
	libtch.AtgEmbeddingBag(&results[0], libtch.Ctensor(table.Ctensor()), libtch.Ctensor(listed.Ctensor()), libtch.Ctensor(offsets.Ctensor()), 0, 0, 0, nil, 0)
	must(0, ts.TorchErr())
	for _, unused := range results[1:] {
		libtch.AtFree(unused)
	}
	return ts.FromCtensor(unsafe.Pointer(results[0]))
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
