package policynet

import (
	"math"
	"slices"

	"github.com/patience/patience/env"
)

// An Input is a position. It has no form without its mask.
type Input struct {
	env.Observations // one
	// Actions lists the actions that the mask allows, at least one.
	Actions []int
	// counts goes with Cards: the number of cards that each action takes.
	counts []int
	// rivals is for the afterstates network: the tokens of the position after each action, with no padding.
	rivals []int32
}

// An Output is the network's opinion of an [Input].
type Output struct {
	// Logits has a score for each of the input's actions. It is the back end's
	// memory, valid during the call that it is passed to.
	Logits []float32
	// Value estimates the discounted return.
	Value float32
}

// A Loss writes the derivatives of input i's loss by its logits, and returns the
// derivative by its value.
type Loss func(i int, out Output, dLogits []float32) (dValue float32)

// Outputs are those of several inputs, end to end.
type Outputs struct{ Logits, Values []float32 }

// Visit passes each input's output to visit, counting the inputs from first.
func (o Outputs) Visit(inputs []Input, first int, visit func(i int, out Output)) {
	at := 0
	for i, in := range inputs {
		visit(first+i, Output{o.Logits[at:][:len(in.Actions)], o.Values[i]})
		at += len(in.Actions)
	}
}

// Differentiate writes to dst what loss gives for each input, counting from first.
func (o Outputs) Differentiate(dst Outputs, inputs []Input, first int, loss Loss) {
	at := 0
	o.Visit(inputs, first, func(i int, out Output) {
		dst.Values[i-first] = loss(i, out, dst.Logits[at:][:len(out.Logits)])
		at += len(out.Logits)
	})
}

// LogSoftmax replaces logits by the logarithms of their probabilities.
func LogSoftmax(logits []float32) {
	top, sum := slices.Max(logits), 0.0
	for i := range logits {
		logits[i] = max(logits[i]-top, -math.MaxFloat32) // finite, so that p·log p is 0
		sum += math.Exp(float64(logits[i]))
	}
	norm := float32(math.Log(sum))
	for i := range logits {
		logits[i] -= norm
	}
}

// Sample returns the index at which the probabilities add up to more than chance.
func Sample(logProbs []float32, chance float64) int {
	likeliest := 0
	for i, l := range logProbs {
		if chance -= math.Exp(float64(l)); chance < 0 {
			return i
		}
		if l > logProbs[likeliest] {
			likeliest = i
		}
	}
	return likeliest // rounding left a little over
}
