package ppo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patience/patience/internal/nn/policynet"
)

func TestAdamClipsTheGradientAndCorrectsItsBias(t *testing.T) {
	a, params := optimizer{maxNorm: 1, mean: make([]float32, 2), square: make([]float32, 2)}, []float32{1, 1}
	// The mean (3, −4) is shortened to (0.6, −0.8), and a first step has the rate's size.
	check(t, a.step(params, []float32{6, -8}, 2, 0.1))
	for i, want := range []float64{0.06, -0.08, 0.9, 1.1} {
		if got := slices.Concat(a.mean, params)[i]; !near(float64(got), want, 1e-5) {
			t.Errorf("the means are %v and the parameters %v", a.mean, params)
		}
	}
}

func TestMuonStepsAboutAsFarInEveryDirectionOfAGradient(t *testing.T) {
	const rows, cols, rate = 25, 4, 0.1
	layer := policynet.Layer{In: rows, Out: cols, ReLU: true, Bias: rows * cols}
	net := &policynet.Net{Params: make([]float32, (rows+1)*cols), Layers: []policynet.Layer{layer}}
	o := newOptimizer(net, &Config{Optimizer: "muon", MaxGradNorm: 1000}, 1)
	// The columns' lengths differ by a factor of 27.
	rng, grad := rand.New(rand.NewPCG(1, 2)), make([]float32, len(net.Params))
	for i := range grad {
		grad[i] = float32(rng.NormFloat64() * math.Pow(3, float64(i%cols)))
	}
	check(t, o.step(net.Params, slices.Clone(grad), 1, rate))

	step, along := mat.NewDense(rows, cols, nil), 0.0
	for i, w := range net.Params[:layer.Bias] {
		step.Set(i/cols, i%cols, float64(w)/(rate*0.2*math.Sqrt(rows)))
		along += float64(w * grad[i])
	}
	var svd mat.SVD
	svd.Factorize(step, mat.SVDNone)
	if values := svd.Values(nil); slices.Min(values) < 0.6 || slices.Max(values) > 1.25 || along >= 0 {
		t.Errorf("the step has the singular values %v, and goes %v along the gradient", values, along)
	}
	for i := layer.Bias; i < len(grad); i++ {
		if !near(float64(net.Params[i]), -math.Copysign(rate, float64(grad[i])), 1e-4) {
			t.Errorf("a bias moved by %v, which is not Adam's first step", net.Params[i])
		}
	}
}

func TestWeightDecayShrinksOnlyHiddenWeights(t *testing.T) {
	for _, name := range []string{"adam", "muon"} {
		net := &policynet.Net{Params: []float32{1, 1, 1, 1}, Layers: []policynet.Layer{
			{In: 1, Out: 1, ReLU: true, Weight: 0, Bias: 1}, {In: 1, Out: 1, Weight: 2, Bias: 3},
		}}
		o := newOptimizer(net, &Config{Optimizer: name, MaxGradNorm: 1, WeightDecay: 0.5}, 2)
		if check(t, o.step(net.Params, make([]float32, 4), 1, 0.5)); !slices.Equal(net.Params, []float32{0.75, 1, 1, 1}) {
			t.Errorf("%s: with no gradient the parameters became %v", name, net.Params)
		}
	}
}

func TestTheEntropyBonusFallsOverTheBudget(t *testing.T) {
	c := small()
	c.Entropy, c.EntropyDecay = 0.08, 0.5
	l := start(thieves(), c)
	if must(l.Round(0.5)); !near(l.entropy, 0.06, 1e-12) {
		t.Errorf("half way its weight is %v", l.entropy)
	}
}
