package policynet

import (
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/internal/team"
)

// shardSize is the number of positions that go through the network together: few
// enough that their activations stay in the second cache.
const shardSize = 32

// featuresShardSize is that of a gradient where the network reads the features. Their table is so large
// that to clear and add a shard's gradient takes as long as to work it out for 32 positions.
const featuresShardSize = 128

// A Backend runs a network in Go, on any number of cores. A batch is cut into
// shards by its size alone and their gradients are summed in order, so results do
// not depend on the number of workers.
type Backend struct {
	net     *Net
	team    *team.Team
	workers []worker
	grads   [][]float32 // one for each shard
}

type worker struct {
	tape
	Scratch
}

// NewBackend returns a back end that reads net's parameters as they are at each call.
func NewBackend(net *Net, workers int) *Backend {
	t := team.New(workers)
	return &Backend{net: net, team: t, workers: make([]worker, t.Workers())}
}

// Forward calls visit with the network's output for each input, from any goroutine.
func (b *Backend) Forward(inputs []Input, visit func(i int, out Output)) error {
	b.eachShard(inputs, shardSize, func(w *worker, shard int, inputs []Input) {
		w.reset(b.net.Params, nil)
		logits, values := b.net.Apply(w, &w.Scratch, inputs)
		Outputs{w.nodes[logits].value.Data, w.nodes[values].value.Data}.Visit(inputs, shard*shardSize, visit)
	})
	return nil
}

// Gradient writes to grad the gradient of the sum of the inputs' losses. It calls
// loss from any goroutine.
func (b *Backend) Gradient(grad []float32, inputs []Input, loss Loss) error {
	size := shardSize
	if b.net.Observation == env.ObservationFeatures {
		size = featuresShardSize
	}
	shards := numShards(inputs, size)
	for len(b.grads) < shards {
		b.grads = append(b.grads, make([]float32, len(grad)))
	}
	b.eachShard(inputs, size, func(w *worker, shard int, inputs []Input) {
		clear(b.grads[shard])
		w.reset(b.net.Params, b.grads[shard])
		l, v := b.net.Apply(w, &w.Scratch, inputs)
		logits, values := w.nodes[l], w.nodes[v]
		Outputs{logits.value.Data, values.value.Data}.Differentiate(
			Outputs{logits.grad.Data, values.grad.Data}, inputs, shard*size, loss)
		w.backward()
	})
	const block = 2048 // weights
	b.team.Run((len(grad)+block-1)/block, 1, func(_, from, to int) {
		sum := grad[from*block : min(to*block, len(grad))]
		clear(sum)
		for _, part := range b.grads[:shards] {
			kernel.Add(sum, part[from*block:])
		}
	})
	return nil
}

func numShards(inputs []Input, size int) int { return (len(inputs) + size - 1) / size }

func (b *Backend) eachShard(inputs []Input, size int, do func(w *worker, shard int, inputs []Input)) {
	b.team.Run(numShards(inputs, size), 1, func(worker, from, to int) {
		for shard := from; shard < to; shard++ {
			do(&b.workers[worker], shard, inputs[shard*size:min((shard+1)*size, len(inputs))])
		}
	})
}
