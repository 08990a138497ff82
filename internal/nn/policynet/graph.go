package policynet

import (
	"math"

	"github.com/patience/patience/internal/nn/kernel"
)

// A Node is a matrix in a [Graph].
type Node int

// A Graph offers the steps that the networks are made of, so that an architecture
// is stated once for every back end. Slices that it is given stay unchanged until
// the pass is over.
type Graph interface {
	// Input returns x, which has no gaps between rows and needs no gradient.
	Input(x kernel.Matrix) Node
	// Dense applies a layer to the rows of xs, laid side by side.
	Dense(l Layer, xs ...Node) Node
	// Embed applies a layer to the counts of each bag, which lists rows of its weights.
	Embed(l Layer, bags *kernel.Bags) Node
	// Sum adds up the rows of x in each bag. An empty one gives zeros.
	Sum(x Node, bags *kernel.Bags) Node
	// Gather reads x as rows of cols numbers, and returns those at the indices.
	Gather(x Node, cols int, indices []int64) Node
	// Pool sums each n rows of x in turn, and divides by √n.
	Pool(x Node, n int) Node
}

// A tape is the Graph in Go. It notes how to undo each step, and so finds
// gradients by reverse accumulation. It keeps its memory from pass to pass.
type tape struct {
	params []float32
	grad   []float32 // of the parameters; nil in a forward pass
	nodes  []*node
	used   int
}

type node struct {
	value, grad kernel.Matrix
	// back adds to the gradients of the node's inputs. An Input has none.
	back func()
	// own is the node's memory, which value is unless the node is an Input.
	own kernel.Matrix
}

func (t *tape) reset(params, grad []float32) { t.params, t.grad, t.used = params, grad, 0 }

// push adds a node whose value is yet to be written.
func (t *tape) push(rows, cols int) (Node, *node) {
	if t.used == len(t.nodes) {
		t.nodes = append(t.nodes, new(node))
	}
	y := t.nodes[t.used]
	t.used++
	y.own.Resize(rows, cols)
	y.value, y.back = y.own, nil
	if t.grad != nil {
		y.grad.Zero(rows, cols)
	}
	return Node(t.used - 1), y
}

// backward adds to t.grad what follows from the gradients set on the outputs.
func (t *tape) backward() {
	for i := t.used - 1; i >= 0; i-- {
		if back := t.nodes[i].back; back != nil {
			back()
		}
	}
}

func (t *tape) Input(x kernel.Matrix) Node {
	id, y := t.push(0, 0)
	y.value = x
	return id
}

func (t *tape) Dense(l Layer, xs ...Node) Node {
	// parts visits each input with the index of the first weight that it meets.
	parts := func(visit func(x *node, weights int)) {
		weights := l.Weight
		for _, id := range xs {
			visit(t.nodes[id], weights)
			weights += t.nodes[id].value.Cols * l.Out
		}
	}
	return t.layer(l, t.nodes[xs[0]].value.Rows, func(y kernel.Matrix) {
		parts(func(x *node, weights int) {
			kernel.AddMul(y, x.value, kernel.Of(x.value.Cols, l.Out, t.params[weights:]))
		})
	}, func(dy kernel.Matrix) {
		parts(func(x *node, weights int) {
			kernel.AddTMul(kernel.Of(x.value.Cols, l.Out, t.grad[weights:]), x.value, dy)
			if x.back != nil {
				kernel.AddMulT(x.grad, dy, kernel.Of(x.value.Cols, l.Out, t.params[weights:]))
			}
		})
	})
}

func (t *tape) Embed(l Layer, bags *kernel.Bags) Node {
	return t.layer(l, len(bags.Ends),
		func(y kernel.Matrix) { kernel.SumRows(y, bags, l.weights(t.params), nil) },
		func(dy kernel.Matrix) { kernel.AddToRows(dy, bags, l.weights(t.grad), nil) })
}

// layer adds the node of a layer's output. It sees to the bias and the ReLU: forward must add
// the product with the weights to y, and back undo that, given the product's gradient.
func (t *tape) layer(l Layer, rows int, forward, back func(kernel.Matrix)) Node {
	id, y := t.push(rows, l.Out)
	for i := range rows {
		copy(y.value.Row(i), t.params[l.Bias:])
	}
	forward(y.value)
	if l.ReLU {
		kernel.ReLU(y.value.Data, 0)
	}
	y.back = func() {
		if l.ReLU {
			kernel.ReLUGrad(y.grad.Data, y.value.Data)
		}
		kernel.AddEachRow(l.bias(t.grad), y.grad)
		back(y.grad)
	}
	return id
}

func (t *tape) Sum(from Node, bags *kernel.Bags) Node {
	x := t.nodes[from]
	id, y := t.push(len(bags.Ends), x.value.Cols)
	clear(y.value.Data)
	kernel.SumRows(y.value, bags, x.value, nil)
	if x.back != nil {
		y.back = func() { kernel.AddToRows(y.grad, bags, x.grad, nil) }
	}
	return id
}

func (t *tape) Gather(from Node, cols int, indices []int64) Node {
	x := t.nodes[from]
	id, y := t.push(len(indices), cols)
	for i, row := range indices {
		copy(y.value.Row(i), x.value.Data[int(row)*cols:])
	}
	if x.back != nil {
		y.back = func() {
			for i, row := range indices {
				kernel.Add(x.grad.Data[int(row)*cols:][:cols], y.grad.Row(i))
			}
		}
	}
	return id
}

func (t *tape) Pool(from Node, n int) Node {
	x := t.nodes[from]
	id, y := t.push(x.value.Rows/n, x.value.Cols)
	clear(y.value.Data)
	for i := range x.value.Rows {
		kernel.Add(y.value.Row(i/n), x.value.Row(i))
	}
	kernel.Scale(y.value.Data, PoolScale(n))
	if x.back != nil {
		y.back = func() {
			kernel.Scale(y.grad.Data, PoolScale(n))
			for i := range x.grad.Rows {
				kernel.Add(x.grad.Row(i), y.grad.Row(i/n))
			}
		}
	}
	return id
}

// PoolScale returns what [Graph.Pool] multiplies a sum of n rows by.
func PoolScale(n int) float32 { return float32(1 / math.Sqrt(float64(n))) }
