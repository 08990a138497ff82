// Package sparsenet is the value network that TD(λ) trains: it reads a position's sparse
// features and estimates the chance of a win and the number of cards that will go home.
//
// The first layer is a sum of one row of weights for each active feature, as in
// NNUE. A small dense layer and two sigmoid heads follow.
package sparsenet

import (
	"math/rand/v2"

	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/model"
)

const (
	wide   = 64 // units in the first layer
	narrow = 32 // units in the second
	// Slope is that of the leaky rectifier below zero.
	Slope = 1.0 / 16

	// The rounded first layer counts units of 2^-coarseBits. Its sums must stay within
	// ±32, several times what training gives.
	coarseBits = 10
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

	w1, w2, w3 kernel.Matrix
	b1, b2, b3 []float32

	// coarse is w1 rounded to 16 bits, which halves the time and cache that play needs.
	coarse []int16

	// Memory that Learn uses again.
	features kernel.Bags
	steps    activations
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
		w1:      kernel.Of(features, wide, p[0]), b1: p[1],
		w2: kernel.Of(wide, narrow, p[2]), b2: p[3],
		w3: kernel.Of(heads, narrow, p[4]), b3: p[5],
		coarse: make([]int16, len(p[0])),
	}
}

// Randomize gives the network the weights that training starts from.
func (n *Net) Randomize(rng *rand.Rand) {
	fill := func(weights []float32, bound float32) {
		for i := range weights {
			weights[i] = bound * (2*rng.Float32() - 1)
		}
	}
	fill(n.w1.Data, 0.02)
	fill(n.w2.Data, 0.25)
	fill(n.w3.Data, 0.25)
	n.Sync()
}

// Sync makes changes to the weights take effect in [Net.Forward].
func (n *Net) Sync() {
	for i, w := range n.w1.Data {
		n.coarse[i] = kernel.Fixed(w, coarseBits)
	}
}
