//go:build torch

package torch

import (
	"github.com/sugarme/gotch/libtch"

	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/internal/nn/policynet"
)

// A graph is the [policynet.Graph] on libtorch.
type graph struct {
	*pass
	params tensor
	// track says to record the steps for a gradient, and leaves holds the parameters
	// that they used.
	track  bool
	leaves []leaf
	nodes  []node
}

type leaf struct {
	tensor   tensor
	from, to int // among the parameters
}

type node struct {
	tensor tensor
	cols   int64
}

func (g *graph) push(t tensor, cols int) policynet.Node {
	g.nodes = append(g.nodes, node{t, int64(cols)})
	return policynet.Node(len(g.nodes) - 1)
}

// param returns the matrix of parameters that begins at from.
func (g *graph) param(from, rows, cols int) tensor {
	part := g.result(func(out *tensor) { libtch.AtgNarrow(out, g.params, 0, int64(from), int64(rows*cols)) })
	t := g.reshape(part, int64(rows), int64(cols))
	if g.track {
		view := t
		t = g.result(func(out *tensor) { libtch.AtgDetach(out, view) })
		g.result(func(out *tensor) { libtch.AtgSetRequiresGrad(out, t, 1) })
		g.leaves = append(g.leaves, leaf{t, from, from + rows*cols})
	}
	return t
}

func (g *graph) Input(x kernel.Matrix) policynet.Node {
	return g.push(upload(g.pass, x.Data, int64(x.Rows), int64(x.Cols)), x.Cols)
}

func (g *graph) Dense(l policynet.Layer, xs ...policynet.Node) policynet.Node {
	parts := make([]tensor, len(xs))
	for i, x := range xs {
		parts[i] = g.nodes[x].tensor
	}
	x, weight, bias := g.concat(parts, 1), g.param(l.Weight, l.In, l.Out), g.param(l.Bias, 1, l.Out)
	return g.activate(l, g.result(func(out *tensor) { libtch.AtgAddmm(out, bias, x, weight) }))
}

func (g *graph) Embed(l policynet.Layer, bags *kernel.Bags) policynet.Node {
	sums, bias := g.sum(g.param(l.Weight, l.In, l.Out), l.Out, bags), g.param(l.Bias, 1, l.Out)
	return g.activate(l, g.result(func(out *tensor) { libtch.AtgAdd(out, sums, bias) }))
}

// activate returns the output of a layer, given xW + b.
func (g *graph) activate(l policynet.Layer, y tensor) policynet.Node {
	if l.ReLU {
		g.result(func(out *tensor) { libtch.AtgRelu_(out, y) })
	}
	return g.push(y, l.Out)
}

func (g *graph) Sum(x policynet.Node, bags *kernel.Bags) policynet.Node {
	cols := int(g.nodes[x].cols)
	return g.push(g.sum(g.nodes[x].tensor, cols, bags), cols)
}

// sum adds up the table's rows in each bag.
func (g *graph) sum(table tensor, cols int, bags *kernel.Bags) tensor {
	if len(bags.Rows) == 0 { // which cannot be uploaded
		return upload(g.pass, make([]float32, len(bags.Ends)*cols), int64(len(bags.Ends)), int64(cols))
	}
	rows, starts := make([]int64, len(bags.Rows)), make([]int64, len(bags.Ends))
	for i, row := range bags.Rows {
		rows[i] = int64(row)
	}
	for i, end := range bags.Ends[:len(starts)-1] {
		starts[i+1] = int64(end)
	}
	listed, offsets := upload(g.pass, rows, int64(len(rows))), upload(g.pass, starts, int64(len(starts)))
	// The first result is the sums, and the others are kept for the gradient.
	var results [4]tensor
	g.do(func() { libtch.AtgEmbeddingBag(&results[0], table, listed, offsets, 0, 0, 0, nil, 0) })
	if g.err == nil {
		g.tensors = append(g.tensors, results[:]...)
	}
	return results[0]
}

func (g *graph) Gather(x policynet.Node, cols int, indices []int64) policynet.Node {
	rows, at := g.reshape(g.nodes[x].tensor, -1, int64(cols)), upload(g.pass, indices, int64(len(indices)))
	return g.push(g.result(func(out *tensor) { libtch.AtgIndexSelect(out, rows, 0, at) }), cols)
}

func (g *graph) Pool(x policynet.Node, n int) policynet.Node {
	cols := g.nodes[x].cols
	groups := g.reshape(g.nodes[x].tensor, -1, int64(n), cols)
	sums := g.result(func(out *tensor) { libtch.AtgSumDimIntlist(out, groups, []int64{1}, 1, 0, float) })
	return g.push(g.multiply(sums, upload(g.pass, []float32{policynet.PoolScale(n)}, 1)), int(cols))
}
