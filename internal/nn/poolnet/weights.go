package poolnet

import (
	"math/rand/v2"
	"slices"
)

// Weights holds all of a network's parameters, part after part.
type Weights []float32

// The parts of the weights.
const (
	tablePart = iota
	firstPart
	firstBiasPart
	secondPart
	secondBiasPart
	headsPart
	headsBiasPart
	numParts
)

// layout gives each part's name in model files, its shape, and the bits that a [Net]
// keeps after the point. The table has as many rows as there are features.
var layout = [numParts]struct {
	name       string
	rows, cols int
	bits       int
}{
	tablePart:      {"table.weight", 0, width, unitBits},
	firstPart:      {"first.weight", pooled, hidden, denseBits},
	firstBiasPart:  {"first.bias", 1, hidden, unitBits},
	secondPart:     {"second.weight", hidden, hidden, denseBits},
	secondBiasPart: {"second.bias", 1, hidden, unitBits},
	headsPart:      {"heads.weight", hidden, Heads, denseBits},
	headsBiasPart:  {"heads.bias", 1, Heads, unitBits},
}

// denseWeights is the number of weights after the table, padded to whole rows of it.
const denseWeights = ((pooled+1)*hidden + (hidden+1)*hidden + (hidden+1)*Heads + width - 1) / width * width

// NewWeights returns zero weights for so many features.
func NewWeights(features int) Weights { return make(Weights, features*width+denseWeights) }

func (w Weights) parts() (parts [numParts][]float32) {
	for i, l := range layout {
		size := l.rows * l.cols
		if i == tablePart {
			size = len(w) - denseWeights
		}
		parts[i], w = w[:size], w[size:]
	}
	return parts
}

// Randomize sets the weights that training starts from. The table comes last, so that
// rows added at its end change no others.
func (w Weights) Randomize(rng *rand.Rand) {
	bounds := [numParts]float32{tablePart: 0.02, firstPart: 0.15, secondPart: 0.35, headsPart: 0.1}
	parts := w.parts()
	for i, part := range slices.Backward(parts[:]) {
		for j := range part {
			part[j] = bounds[i] * (2*rng.Float32() - 1)
		}
	}
}
