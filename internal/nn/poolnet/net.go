// Package poolnet is a network that reads groups of sparse features, such as those of
// each pile and of each suit.
//
// A group's features each add a row of weights, as in NNUE, and the sum is rectified.
// The groups of a kind are then added up, so that their order makes no difference, as
// in Zaheer et al., "Deep sets", 2017. Two dense layers and linear heads follow.
//
// A [Trainer] learns in floats. A [Net] is its weights rounded: it uses only integers,
// so its outputs are the same on every machine and with either kind of kernel.
package poolnet

import "github.com/patience/patience/internal/nn/kernel"

const (
	// Heads is the number of outputs.
	Heads = 3

	// A Net's activations and first layer count units of 2^-unitBits, and its dense
	// weights of 2^-denseBits.
	unitBits  = 9
	denseBits = 12
	// Unit is the output that stands for 1.
	Unit = 1 << unitBits
	// Ceiling is where a Net's activations stop.
	Ceiling = (1<<15 - 1.0) / Unit
)

// An Output holds each head's logit, times [Unit].
type Output [Heads]int32

// A Net is a network to play with. Goroutines may share it.
type Net struct {
	width         int
	table         []int16 // a row for each feature
	first, second layer
	heads         [MaxWidth][Heads]int32
	headBias      [Heads]int32
}

// A layer is a dense layer.
type layer struct {
	weights []int16 // as [kernel.DenseInt] takes them
	bias    [MaxWidth]int32
}

// NewNet returns the network of the weights, each rounded to the nearest that it can hold.
func NewNet(w Weights) *Net {
	p := w.parts()
	n := &Net{width: w.Width, table: make([]int16, len(p[tablePart].Data))}
	for i, x := range p[tablePart].Data {
		n.table[i] = kernel.Fixed(x, unitBits)
	}
	n.first.set(p[firstPart].Data, p[firstBiasPart].Data)
	n.second.set(p[secondPart].Data, p[secondBiasPart].Data)
	for i, x := range p[headsPart].Data {
		n.heads[i/Heads][i%Heads] = int32(kernel.Fixed(x, denseBits))
	}
	for h, x := range p[headsBiasPart].Data {
		n.headBias[h] = int32(kernel.Fixed(x, unitBits))
	}
	return n
}

func (l *layer) set(weights, bias []float32) {
	l.weights = make([]int16, len(weights))
	for i, x := range weights {
		input, unit := i/len(bias), i%len(bias)
		l.weights[(input/2*len(bias)+unit)*2+input%2] = kernel.Fixed(x, denseBits)
	}
	for i, x := range bias {
		// The half makes the shift that follows the sum round to the nearest.
		l.bias[i] = int32(kernel.Fixed(x, unitBits))<<denseBits + 1<<(denseBits-1)
	}
}

// Forward returns the output for an input.
func (n *Net) Forward(in Input) Output {
	var sums [Kinds * MaxWidth]int16
	var first, second [MaxWidth]int16
	for kind := range Kinds {
		in = kernel.AddRowSums(sums[kind*n.width:][:n.width], n.table, in[1:], int(in[0]), 0)
	}
	kernel.DenseInt(first[:n.width], sums[:Kinds*n.width], n.first.weights, n.first.bias[:], denseBits)
	kernel.DenseInt(second[:n.width], first[:n.width], n.second.weights, n.second.bias[:], denseBits)
	var a, b, c int32
	for i, x := range second[:n.width] {
		a, b, c = a+int32(x)*n.heads[i][0], b+int32(x)*n.heads[i][1], c+int32(x)*n.heads[i][2]
	}
	return Output{a>>denseBits + n.headBias[0], b>>denseBits + n.headBias[1], c>>denseBits + n.headBias[2]}
}
