package poolnet

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/internal/nn/kernel"
)

// A network's width is a multiple of MinWidth, which the kernels take at once, up to MaxWidth.
const (
	MinWidth = 32
	MaxWidth = 128
)

// CheckWidth reports a width that no network can have.
func CheckWidth(width int) error {
	if width < MinWidth || width > MaxWidth || width%MinWidth != 0 {
		return fmt.Errorf("the width is %d, but must be a multiple of %d up to %d", width, MinWidth, MaxWidth)
	}
	return nil
}

// Weights holds all of a network's parameters.
type Weights struct {
	// Width is the number of units of a group, and of each dense layer.
	Width int
	// All has part after part.
	All []float32
}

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

// layout gives each part's name in model files, and the bits that a [Net] keeps after the point.
var layout = [numParts]struct {
	name string
	bits int
}{
	{"table.weight", unitBits}, {"first.weight", denseBits}, {"first.bias", unitBits}, {"second.weight", denseBits},
	{"second.bias", unitBits}, {"heads.weight", denseBits}, {"heads.bias", unitBits},
}

// denseRows is how many rows of the table would hold the weights that follow it, with a whole one for the heads' bias.
func denseRows(width int) int { return Kinds*width + 1 + width + 1 + Heads + 1 }

// NewWeights returns zero weights for so many features.
func NewWeights(features, width int) Weights {
	return Weights{width, make([]float32, (features+denseRows(width))*width)}
}

// parts returns the parts as matrices. The table has a row for each feature.
func (w Weights) parts() (parts [numParts]kernel.Matrix) {
	n, rest := w.Width, w.All
	for i, shape := range [numParts][2]int{{len(rest)/n - denseRows(n), n}, {Kinds * n, n}, {1, n}, {n, n}, {1, n}, {n, Heads}, {1, Heads}} {
		size := shape[0] * shape[1]
		parts[i], rest = kernel.Of(shape[0], shape[1], rest[:size]), rest[size:]
	}
	return parts
}

// Randomize sets the weights that training starts from. The table comes last, so that
// rows added at its end change no others.
func (w Weights) Randomize(rng *rand.Rand) {
	narrow := float32(math.Sqrt(MinWidth / float64(w.Width)))
	bounds := [numParts]float32{tablePart: 0.02, firstPart: 0.15 * narrow, secondPart: 0.35 * narrow, headsPart: 0.1}
	parts := w.parts()
	for i, part := range slices.Backward(parts[:]) {
		for j := range part.Data {
			part.Data[j] = bounds[i] * (2*rng.Float32() - 1)
		}
	}
}
