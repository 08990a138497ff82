//go:build torch

package ppo

import (
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/patience/patience/internal/nn/policynet"
)

// onEachDevice trains for a round and then runs the test, on the processor and on CUDA.
// It skips CUDA where that is refused for want of a GPU.
func onEachDevice(t *testing.T, test func(t *testing.T, device string)) {
	t.Helper()
	for _, device := range []string{"cpu", "cuda"} {
		t.Run(device, func(t *testing.T) {
			c := small()
			c.Backend, c.Device = "torch", device
			l, err := New(thieves(), c)
			if device == "cuda" && err != nil && strings.Contains(err.Error(), "no CUDA device") {
				t.Skip(err)
			}
			check(t, err)
			train(l, 1)
			test(t, device)
		})
	}
}

func TestBackEndsAgreeOnLossAndGradients(t *testing.T) { onEachDevice(t, backEndsAgree) }

func backEndsAgree(t *testing.T, device string) {
	const tolerance = 1e-4
	for _, arch := range [][3]string{
		{"piles", "dense"}, {"flat", "dense"}, {"piles", "cards"}, {"piles", "features"},
		{"piles", "dense", "macro"}, {"piles", "cards", "macro"}, {"afterstates", "features", "macro"},
	} {
		c := Defaults()
		c.Actions = arch[2]
		c.Network, c.Observation, c.Envs, c.Horizon, c.Minibatch, c.LearningRate = arch[0], arch[1], 16, 32, 64, 0.01
		l := start(thieves(), c)
		// After an update, the batch has ratios on both sides of the clip.
		train(l, 2)
		batch := l.rollout.decisions
		wantLoss, want, err := l.batchLoss(l.network, batch)
		check(t, err)
		loss, grad, err := l.batchLoss(must(openTorch(l.net, device, 2)), batch)
		check(t, err)

		worst := 0.0
		for _, layer := range l.net.Layers {
			var miss, size float64
			for i := layer.Weight; i < layer.Bias+layer.Out; i++ {
				miss, size = math.Hypot(miss, float64(grad[i]-want[i])), math.Hypot(size, float64(want[i]))
			}
			if worst = max(worst, miss/size); !(miss < tolerance*size) {
				t.Errorf("%s: the gradients of %s differ by %g, of %g", arch, layer.Name, miss, size)
			}
		}
		if !(math.Abs(loss-wantLoss) < tolerance*math.Abs(wantLoss)) {
			t.Errorf("%s: the loss is %g on torch and %g on go", arch, loss, wantLoss)
		}
		t.Logf("%s: relative difference %.1e in the loss, at most %.1e in a layer's gradient", arch, math.Abs(loss/wantLoss-1), worst)
	}
}

func BenchmarkRoundTorch(b *testing.B) { benchmarkRounds(b, "torch", runtime.GOMAXPROCS(0)) }

// batchLoss returns the summed loss of a batch on a back end, and its gradient.
func (l *learner) batchLoss(n network, batch []decision) (loss float64, grad []float32, err error) {
	inputs, parts := make([]policynet.Input, len(batch)), make([]terms, len(batch))
	for i := range batch {
		inputs[i] = batch[i].Input
	}
	grad = make([]float32, len(l.grad))
	err = n.Gradient(grad, inputs, func(i int, out policynet.Output, dLogits []float32) (dValue float32) {
		parts[i], dValue = l.loss(l.clipped, &batch[i], out, dLogits)
		return dValue
	})
	var sum terms
	sum.add(parts, 1)
	return l.total(sum), grad, err
}
