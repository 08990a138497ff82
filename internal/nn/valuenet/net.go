// Package valuenet is the value network that TD(λ) trains: it reads a position's sparse
// features and estimates the chance of a win and the number of cards that will go home.
//
// The first layer is a sum of one row of weights for each active feature, as in
// NNUE. A small dense layer and two sigmoid heads follow.
package valuenet

import (
	"math"
	"math/rand/v2"

	"github.com/patience/patience/internal/simd"
	"github.com/patience/patience/model"
)

const (
	wide   = 64       // units in the first layer
	narrow = 32       // units in the second
	slope  = 1.0 / 16 // of the leaky rectifier below zero

	// coarseUnit is the step of the rounded first layer. Its sums must stay within
	// ±32, several times what training gives.
	coarseUnit = 1.0 / 1024
)

// The heads of the network.
const (
	Win   = iota // the chance of a win
	Share        // the share of the remaining cards that will go home
	heads
)

// An Output holds a number from 0 to 1 for each head.
type Output [heads]float32

// A Net is a value network. Goroutines may share one that none of them changes.
type Net struct {
	// Weights holds all of the parameters; the fields below point into it.
	Weights []float32

	w1 []float32
	b1 *[wide]float32
	w2 *[wide * narrow]float32
	b2 *[narrow]float32
	w3 *[heads * narrow]float32
	b3 *[heads]float32

	// coarse is w1 rounded to 16 bits, which halves the time and cache that play needs.
	coarse []int16
	fma    bool
}

// laterWeights is the number of weights after the first layer's rows.
const laterWeights = wide + (wide+1)*narrow + (narrow+1)*heads

// split cuts weights into the tensors of a model file.
func split(weights []float32) []model.Tensor {
	tensors := []model.Tensor{
		{Name: "sparse.weight", Shape: []int{(len(weights) - laterWeights) / wide, wide}},
		{Name: "sparse.bias", Shape: []int{wide}},
		{Name: "dense.weight", Shape: []int{wide, narrow}},
		{Name: "dense.bias", Shape: []int{narrow}},
		{Name: "heads.weight", Shape: []int{heads, narrow}},
		{Name: "heads.bias", Shape: []int{heads}},
	}
	for i, t := range tensors {
		size := 1
		for _, n := range t.Shape {
			size *= n
		}
		tensors[i].Data, weights = weights[:size], weights[size:]
	}
	return tensors
}

// New returns a network for so many features, whose weights are all zero.
func New(features int) *Net {
	weights := make([]float32, features*wide+laterWeights)
	var p [][]float32
	for _, t := range split(weights) {
		p = append(p, t.Data)
	}
	return &Net{
		Weights: weights,
		w1:      p[0], b1: (*[wide]float32)(p[1]),
		w2: (*[wide * narrow]float32)(p[2]), b2: (*[narrow]float32)(p[3]),
		w3: (*[heads * narrow]float32)(p[4]), b3: (*[heads]float32)(p[5]),
		coarse: make([]int16, len(p[0])),
		fma:    simd.Enabled,
	}
}

// Randomize gives the network the weights that training starts from.
func (n *Net) Randomize(rng *rand.Rand) {
	fill := func(weights []float32, bound float32) {
		for i := range weights {
			weights[i] = bound * (2*rng.Float32() - 1)
		}
	}
	fill(n.w1, 0.02)
	fill(n.w2[:], 0.25)
	fill(n.w3[:], 0.25)
	n.Sync()
}

// Sync makes changes to the weights take effect in [Net.Forward].
func (n *Net) Sync() {
	coarse := n.coarse[:len(n.w1)]
	for i, w := range n.w1 {
		// Adding 1.5×2²³ leaves the nearest integer in the low bits.
		coarse[i] = int16(math.Float32bits(w/coarseUnit + 3<<22))
	}
}

// activations are the outputs of the two hidden layers.
type activations struct {
	first  [wide]float32
	second [narrow]float32
}

// begin sets a to the biases.
func (n *Net) begin(a *activations) {
	copy(a.first[:], n.b1[:])
	copy(a.second[:], n.b2[:])
}

// finish completes a forward pass from the first layer's sums.
func (n *Net) finish(a *activations) Output {
	n.dense(&a.second, &a.first)
	win, share := n.heads(&a.second)
	return Output{Win: sigmoid(n.b3[Win] + win), Share: sigmoid(n.b3[Share] + share)}
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// Forward returns the output for features.
func (n *Net) Forward(features []uint16) Output {
	var a activations
	n.begin(&a)
	n.sumCoarseRows(&a.first, features)
	return n.finish(&a)
}

// Learn takes one step of gradient descent on the cross-entropy between the output
// for features and target, summed over the heads. Gains scale the rate of each
// feature's weights. It returns the output before the step.
func (n *Net) Learn(features []uint16, target Output, rate float32, gains []float32) Output {
	var a activations
	n.begin(&a)
	n.sumRows(&a.first, features)
	out := n.finish(&a)

	var second [narrow]float32
	for h := range heads {
		step := rate * (target[h] - out[h])
		weights := (*[narrow]float32)(n.w3[h*narrow:])
		for j, x := range &a.second {
			second[j] += step * weights[j]
			weights[j] += step * x
		}
		n.b3[h] += step
	}
	rectifyBack(second[:], a.second[:], n.b2[:])

	var first [wide]float32
	n.denseBack(&first, &a.first, &second)
	rectifyBack(first[:], a.first[:], n.b1[:])
	n.addRows(features, &first, gains)
	return out
}

// rectifyBack carries a step back through a layer's rectifier, and takes it in the
// layer's bias.
func rectifyBack(step, output, bias []float32) {
	gain := [2]float32{1, slope}
	for i, x := range output {
		step[i] *= gain[math.Float32bits(x)>>31]
		bias[i] += step[i]
	}
}
