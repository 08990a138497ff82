package search

import (
	"math"
	"math/rand/v2"

	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/train/internal/selfplay"
)

// A worker takes at least leastShare samples of a minibatch, since the gradient is centred
// over them, and passes at most chunk through the network at once, which then stay in the cache.
const (
	leastShare = 16
	chunk      = 128
)

// fit learns from the round's samples, and returns the root of the heads' mean squared error.
func (l *learner) fit(rate float64, rng *rand.Rand) float64 {
	passes := l.trainer.Passes
	squares := make([]float64, len(passes))
	batches := max(1, len(l.samples)/l.config.Minibatch)
	for range l.config.Epochs {
		rng.Shuffle(len(l.samples), func(i, j int) { l.samples[i], l.samples[j] = l.samples[j], l.samples[i] })
		for b := range batches {
			batch := part(l.samples, b, batches)
			shares := min(len(passes), max(1, len(batch)/leastShare))
			l.together(shares, func(i int) { squares[i] += backpropagate(passes[i], part(batch, i, shares)) })
			l.together(len(passes), func(i int) { l.trainer.Step(i, rate) })
		}
	}
	var sum float64
	for _, s := range squares {
		sum += s
	}
	return math.Sqrt(sum / float64(len(l.samples)*l.config.Epochs))
}

// centre readies weights that were trained before, on some of the round's samples.
func (l *learner) centre() {
	const enough = 1024
	var inputs []poolnet.Input
	for i := 0; i < len(l.samples); i += 1 + len(l.samples)/enough {
		inputs = append(inputs, l.samples[i].Features)
	}
	l.trainer.Centre(inputs)
}

// part returns the ith of n nearly equal parts.
func part(samples []selfplay.Sample, i, n int) []selfplay.Sample {
	return samples[i*len(samples)/n : (i+1)*len(samples)/n]
}

// together calls f with each number below n, on all workers.
func (l *learner) together(n int, f func(int)) {
	l.team.Run(n, 1, func(_, from, to int) {
		for i := from; i < to; i++ {
			f(i)
		}
	})
}

// backpropagate adds the gradient of the heads' cross-entropy to the pass, and returns
// their squared error.
func backpropagate(pass *poolnet.Pass, all []selfplay.Sample) (squares float64) {
	var inputs [chunk]poolnet.Input
	chunks := (len(all) + chunk - 1) / chunk
	for c := range chunks {
		samples := part(all, c, chunks)
		for i := range samples {
			inputs[i] = samples[i].Features
		}
		logits, grad := pass.Forward(inputs[:len(samples)])
		for i := range samples {
			for head, target := range samples[i].Target {
				miss := 1/(1+math.Exp(-float64(logits.Row(i)[head]))) - float64(target)
				grad.Row(i)[head], squares = float32(miss), squares+miss*miss
			}
		}
		pass.Backward()
	}
	return squares
}
