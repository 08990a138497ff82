package ppo

import (
	"errors"
	"math"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/internal/nn/policynet"
)

var errDiverged = errors.New("the gradient is NaN or infinite; try a lower learning_rate")

// An optimizer is Adam, of Kingma and Ba, "Adam: a method for stochastic optimization" (2015). If
// muon is set, the hidden layers' weights take Muon's steps instead, and have no use for square.
type optimizer struct {
	mean, square []float32
	steps        int64

	hidden               []hiddenLayer // in the order of the parameters
	muon                 bool
	maxNorm, weightDecay float64
	workers              int
}

type hiddenLayer struct {
	policynet.Layer
	orthogonalizer
}

func newOptimizer(net *policynet.Net, c *Config, workers int) optimizer {
	o := optimizer{
		mean: make([]float32, len(net.Params)), square: make([]float32, len(net.Params)),
		muon: c.Optimizer == "muon", maxNorm: c.MaxGradNorm, weightDecay: c.WeightDecay, workers: workers,
	}
	for _, l := range net.Layers {
		if l.ReLU {
			o.hidden = append(o.hidden, hiddenLayer{Layer: l})
		}
	}
	return o
}

const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
	// tiny is added to the moments of a dead unit's weights, which would otherwise
	// decay into the denormal numbers, where arithmetic is slow.
	tiny = 1e-30
)

// step moves params against sum, the total of n gradients, whose mean it first shortens to
// maxNorm. If that is not finite, it changes nothing. It uses sum as scratch.
func (o *optimizer) step(params, sum []float32, n int, rate float64) error {
	norm := math.Sqrt(kernel.SumSquares(sum)) / float64(n)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return errDiverged
	}
	kernel.Scale(sum, float32(min(1, o.maxNorm/norm)/float64(n)))

	o.steps++
	var layers errgroup.Group
	layers.SetLimit(o.workers)
	done := 0
	for i := range o.hidden {
		l := &o.hidden[i]
		if o.weightDecay > 0 {
			kernel.Scale(params[l.Weight:l.Bias], float32(max(0, 1-rate*o.weightDecay)))
		}
		if o.muon {
			layers.Go(func() error { o.muonStep(params, sum, l, rate); return nil })
			o.adamStep(params, sum, done, l.Weight, rate)
			done = l.Bias
		}
	}
	o.adamStep(params, sum, done, len(params), rate)
	return layers.Wait()
}

// adamStep moves the parameters from one index up to another.
func (o *optimizer) adamStep(params, grad []float32, from, to int, rate float64) {
	t := float64(o.steps)
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
	kernel.Adam(params[from:to], grad[from:], o.mean[from:], o.square[from:], &kernel.AdamRates{
		Memory: beta1, Uptake: 1 - beta1, SquareMemory: beta2, SquareUptake: 1 - beta2, Floor: tiny, Epsilon: epsilon, Step: size,
	})
}

// muonStep moves a layer's weights against their momentum, with Nesterov's look ahead, made
// orthogonal. The step is scaled to be about as long as Adam's, so that one rate serves both.
func (o *optimizer) muonStep(params, grad []float32, l *hiddenLayer, rate float64) {
	weights, direction, mean := params[l.Weight:l.Bias], grad[l.Weight:l.Bias], o.mean[l.Weight:l.Bias]
	for i, g := range direction {
		mean[i] = beta1*mean[i] + (1-beta1)*g + tiny
		direction[i] = beta1*mean[i] + (1-beta1)*g
	}
	l.orthogonalize(kernel.Of(l.In, l.Out, direction))
	kernel.Scale(direction, -float32(rate*0.2*math.Sqrt(float64(max(l.In, l.Out)))))
	kernel.Add(weights, direction)
}
