package policynet

import (
	"github.com/patience/patience/internal/nn"
	"github.com/patience/patience/internal/nn/kernel"
)

// A Centring lets an optimizer see each layer with its inputs centred, as [nn.Mean] describes.
type Centring struct {
	net     *Net
	tape    tape
	scratch Scratch
	means   map[Layer]nn.Mean
}

// NewCentring returns a centring of net, which must be measured before it is used.
func NewCentring(net *Net) *Centring { return &Centring{net: net, means: map[Layer]nn.Mean{}} }

// Measure takes the means over inputs. With reset it also makes every c zero, so
// that each unit of a new network is on about half of the time.
func (c *Centring) Measure(inputs []Input, reset bool) {
	c.tape.reset(c.net.Params, nil)
	c.net.Apply(meter{&c.tape, c.means, reset}, &c.scratch, inputs)
}

// A meter is a Graph that notes the mean of each layer's inputs.
type meter struct {
	*tape
	means     map[Layer]nn.Mean
	resetBias bool
}

func (m meter) Dense(l Layer, xs ...Node) Node {
	mean := make(nn.Mean, l.In)
	rest := mean
	for _, id := range xs {
		x := m.nodes[id].value
		kernel.AddEachRow(rest, x)
		rest = rest[x.Cols:]
	}
	m.note(l, mean, m.nodes[xs[0]].value.Rows)
	return m.tape.Dense(l, xs...)
}

func (m meter) Embed(l Layer, bags *kernel.Bags) Node {
	counts := make(nn.Mean, l.In)
	for _, row := range bags.Rows {
		counts[row]++
	}
	m.note(l, counts, len(bags.Ends))
	return m.tape.Embed(l, bags)
}

// note keeps the mean of n inputs of a layer, given their sum.
func (m meter) note(l Layer, mean nn.Mean, n int) {
	kernel.Scale(mean, 1/float32(max(n, 1)))
	m.means[l] = mean
	if m.resetBias {
		clear(l.bias(m.params))
		mean.Uncentre(l.weights(m.params), l.bias(m.params))
	}
}

// Step rewrites the network's parameters and their gradient in terms of W and c,
// calls step to change the parameters, and writes them in terms of W and b again.
func (c *Centring) Step(grad []float32, step func() error) error {
	params := c.net.Params
	for _, l := range c.net.Layers {
		c.means[l].Centre(l.weights(params), l.bias(params))
		c.means[l].CentreGradient(l.weights(grad), l.bias(grad))
	}
	err := step()
	for _, l := range c.net.Layers {
		c.means[l].Uncentre(l.weights(params), l.bias(params))
	}
	return err
}
