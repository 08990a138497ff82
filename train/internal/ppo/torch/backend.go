//go:build torch

package torch

import (
	"errors"
	"slices"

	"github.com/sugarme/gotch/libtch"

	"github.com/patience/patience/internal/nn/policynet"
)

// A Backend has the methods of [policynet.Backend], and runs a whole batch at once.
// The parameters stay in Go and are copied in for each pass, so that the optimizer,
// the checkpoint and the model are those of the Go back end.
type Backend struct {
	net     *policynet.Net
	device  int32
	threads int

	scratch policynet.Scratch
	// out holds a batch's logits and then its values, and dOut their derivatives.
	out, dOut []float32
}

// New returns a back end on the device "cpu" or "cuda", or for "auto" on CUDA if it
// is there. On the processor it uses so many threads.
func New(net *policynet.Net, device string, threads int) (*Backend, error) {
	b := &Backend{net: net, device: cpu, threads: threads}
	err := run(cpu, threads, func(p *pass) {
		p.do(func() {
			if device != "cpu" && libtch.AtcCudaDeviceCount() > 0 {
				b.device = firstGPU
			}
		})
	})
	if err == nil && device == "cuda" && b.device == cpu {
		err = errors.New("device: libtorch finds no CUDA device; it needs a GPU, and a CUDA build of libtorch in $LIBTORCH for scripts/torch.sh")
	}
	return b, err
}

// forward runs the network and fills b.out, whose tensor it returns.
func (b *Backend) forward(g *graph, inputs []policynet.Input) tensor {
	size := len(inputs)
	for _, in := range inputs {
		size += len(in.Actions)
	}
	b.out, b.dOut = slices.Grow(b.out[:0], size)[:size], slices.Grow(b.dOut[:0], size)[:size]
	logits, values := b.net.Apply(g, &b.scratch, inputs)
	out := g.reshape(g.concat([]tensor{g.nodes[logits].tensor, g.nodes[values].tensor}, 0), -1)
	g.download(b.out, out)
	return out
}

func split(all []float32, inputs int) policynet.Outputs {
	return policynet.Outputs{Logits: all[:len(all)-inputs], Values: all[len(all)-inputs:]}
}

// Forward calls visit with the network's output for each input.
func (b *Backend) Forward(inputs []policynet.Input, visit func(i int, out policynet.Output)) error {
	if len(inputs) == 0 {
		return nil
	}
	err := run(b.device, b.threads, func(p *pass) { b.forward(&graph{pass: p, params: b.net.Params}, inputs) })
	if err == nil {
		split(b.out, len(inputs)).Visit(inputs, 0, visit)
	}
	return err
}

// Gradient writes to grad the gradient of the sum of the inputs' losses.
func (b *Backend) Gradient(grad []float32, inputs []policynet.Input, loss policynet.Loss) error {
	if len(inputs) == 0 {
		clear(grad)
		return nil
	}
	return run(b.device, b.threads, func(p *pass) {
		g := &graph{pass: p, params: b.net.Params, track: true}
		out := b.forward(g, inputs)
		if p.err != nil {
			return
		}
		split(b.out, len(inputs)).Differentiate(split(b.dOut, len(inputs)), inputs, 0, loss)
		// By the chain rule, this product has the loss's gradient.
		dOut := upload(p, b.dOut, int64(len(b.dOut)))
		product := p.result(func(t *tensor) { libtch.AtgDot(t, out, dOut) })
		p.do(func() { libtch.AtBackward(product, 0, 0) })
		for _, l := range g.leaves {
			p.download(grad[l.from:l.to], p.result(func(t *tensor) { libtch.AtgGrad(t, l.tensor) }))
		}
	})
}
