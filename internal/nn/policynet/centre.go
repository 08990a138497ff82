package policynet

import (
	"github.com/patience/patience/internal/nn/gemm"
)

// A Centring lets an optimizer see each layer as (x−μ)W + c, where μ is the mean of
// its inputs, while the network keeps xW + b (Schraudolph, "Centering neural network
// gradient factors", 1998).
//
// No input of a layer is negative, so without it a step moves all of a unit's
// weights the same way, and soon leaves most units always on or always off.
type Centring struct {
	net     *Net
	tape    tape
	scratch Scratch
	means   map[Layer][]float32
}

// NewCentring returns a centring of net, which must be measured before it is used.
func NewCentring(net *Net) *Centring { return &Centring{net: net, means: map[Layer][]float32{}} }

// Measure takes the means over inputs. With reset it also makes every c zero, so
// that each unit of a new network is on about half of the time.
func (c *Centring) Measure(inputs []Input, reset bool) {
	c.tape.reset(c.net.Params, nil)
	c.net.Apply(meter{&c.tape, c.means, reset}, &c.scratch, inputs)
}

// A meter is a Graph that notes the mean of each layer's inputs.
type meter struct {
	*tape
	means     map[Layer][]float32
	resetBias bool
}

func (m meter) Dense(l Layer, xs ...Node) Node {
	mean := make([]float32, l.In)
	rest := mean
	for _, id := range xs {
		x := m.nodes[id].value
		for i := range x.Rows {
			gemm.Add(rest[:x.Cols], x.Row(i))
		}
		rest = rest[x.Cols:]
	}
	m.note(l, mean, m.nodes[xs[0]].value.Rows)
	return m.tape.Dense(l, xs...)
}

func (m meter) Embed(l Layer, bags *gemm.Bags) Node {
	counts := make([]float32, l.In)
	for _, row := range bags.Rows {
		counts[row]++
	}
	m.note(l, counts, len(bags.Ends))
	return m.tape.Embed(l, bags)
}

// note keeps the mean of n inputs of a layer, given their sum.
func (m meter) note(l Layer, mean []float32, n int) {
	gemm.Scale(mean, 1/float32(max(n, 1)))
	m.means[l] = mean
	if m.resetBias {
		clear(l.bias(m.params).Data)
		shift(l, m.params, mean, -1)
	}
}

// shift adds sign·μW to a layer's bias.
func shift(l Layer, params, mean []float32, sign float32) {
	bias := l.bias(params)
	gemm.Scale(bias.Data, sign)
	gemm.AddMul(bias, gemm.Of(1, l.In, mean), l.weights(params))
	gemm.Scale(bias.Data, sign)
}

// Step rewrites the network's parameters and their gradient in terms of W and c,
// calls step to change the parameters, and writes them in terms of W and b again.
func (c *Centring) Step(grad []float32, step func() error) error {
	params := c.net.Params
	for _, l := range c.net.Layers {
		shift(l, params, c.means[l], 1)
		// The derivative by W, with c held, lacks μᵀ times that by b.
		bias := l.bias(grad)
		gemm.Scale(bias.Data, -1)
		gemm.AddTMul(l.weights(grad), gemm.Of(1, l.In, c.means[l]), bias)
		gemm.Scale(bias.Data, -1)
	}
	err := step()
	for _, l := range c.net.Layers {
		shift(l, params, c.means[l], -1)
	}
	return err
}
