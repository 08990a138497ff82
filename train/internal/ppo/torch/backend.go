//go:build torch

package torch

import (
	"errors"
	"runtime"
	"slices"

	"github.com/sugarme/gotch/libtch"

	"github.com/patience/patience/internal/nn/policynet"
)

// A Backend has the methods of [policynet.Backend], and runs a whole batch at once.
// The parameters stay on the device, and are sent again, in one piece, only when they have changed. They
// change in Go, so that the optimizer, the checkpoint and the model are those of the Go back end.
type Backend struct {
	net     *policynet.Net
	device  int32
	threads int

	params *tensor   // which is freed with the back end
	sent   []float32 // what params holds

	scratch policynet.Scratch
	// out holds a batch's logits and then its values, and dOut their derivatives.
	out, dOut []float32
	grads     []float32 // the leaves', one after another
}

// New returns a back end on the device "cpu" or "cuda", or for "auto" on CUDA if it
// is there. On the processor it uses so many threads.
func New(net *policynet.Net, device string, threads int) (*Backend, error) {
	b := &Backend{net: net, device: cpu, threads: threads, params: new(tensor)}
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
	runtime.AddCleanup(b, func(params *tensor) { thread() <- func() { libtch.AtFree(*params) } }, b.params)
	return b, err
}

// graph returns an empty graph on the present parameters.
func (b *Backend) graph(p *pass, track bool) *graph {
	if !slices.Equal(b.sent, b.net.Params) {
		if params := upload(p, b.net.Params, int64(len(b.net.Params))); p.err == nil {
			*b.params, b.sent = p.exchange(params, *b.params), append(b.sent[:0], b.net.Params...)
		}
	}
	return &graph{pass: p, params: *b.params, track: track}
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
	err := run(b.device, b.threads, func(p *pass) { b.forward(b.graph(p, false), inputs) })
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
		g := b.graph(p, true)
		out := b.forward(g, inputs)
		if p.err != nil {
			return
		}
		split(b.out, len(inputs)).Differentiate(split(b.dOut, len(inputs)), inputs, 0, loss)
		// By the chain rule, this product has the loss's gradient.
		dOut := upload(p, b.dOut, int64(len(b.dOut)))
		product := p.result(func(t *tensor) { libtch.AtgDot(t, out, dOut) })
		p.do(func() { libtch.AtBackward(product, 0, 0) })
		var grads []tensor
		b.grads = b.grads[:0]
		for _, l := range g.leaves {
			grads = append(grads, p.reshape(p.result(func(t *tensor) { libtch.AtgGrad(t, l.tensor) }), -1))
			b.grads = append(b.grads, grad[l.from:l.to]...)
		}
		p.download(b.grads, p.concat(grads, 0))
		rest := b.grads
		for _, l := range g.leaves {
			rest = rest[copy(grad[l.from:l.to], rest):]
		}
	})
}
