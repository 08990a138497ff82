package poolnet

import (
	"math"

	"github.com/patience/patience/internal/nn"
	"github.com/patience/patience/internal/nn/kernel"
)

const (
	// memory is what a step keeps of the sum of a weight's squared gradients.
	memory = 0.995
	// floor is added to that sum, which keeps it from zero and from slow denormal numbers.
	floor = 1e-6
	// meanRate is how far a step moves the running means, and biasGain how much faster the
	// biases learn, since they alone set the level of a layer.
	meanRate = 0.002
	biasGain = 10
)

// biases holds each dense layer's bias for inputs that are not centred.
type biases [len(denseParts)][MaxWidth]float32

// A Trainer changes weights by RMSProp, with the gradients of several goroutines.
// It centres each dense layer on the running means of its inputs; see [nn.Mean].
type Trainer struct {
	// Weights, Squares and Means are all of its state. The biases are those of the centred layers.
	Weights Weights
	Squares []float32
	// Means has, for each dense layer in turn, room for the means of the most inputs that one has.
	Means []float32
	// Passes has one for each goroutine.
	Passes []*Pass

	biases biases
}

// NewTrainer returns a trainer of the weights, with so many passes.
func NewTrainer(w Weights, passes int) *Trainer {
	t := &Trainer{Weights: w, Squares: make([]float32, len(w.All)), Means: make([]float32, len(denseParts)*Kinds*w.Width)}
	for range passes {
		grad := Weights{w.Width, make([]float32, len(w.All))}
		t.Passes = append(t.Passes, &Pass{
			weights: w.parts(), grad: grad, grads: grad.parts(), touched: make([]bool, len(w.All)/w.Width), biases: &t.biases,
		})
	}
	t.Sync()
	return t
}

// means returns those of a dense layer's inputs.
func (t *Trainer) means(layer int) nn.Mean {
	return t.Means[layer*Kinds*t.Weights.Width:][:t.Passes[0].weights[denseParts[layer]].Rows]
}

// Sync makes a change of the state take effect in the passes. The trainer's own methods call it.
func (t *Trainer) Sync() {
	parts := t.Weights.parts()
	for l, part := range denseParts {
		n := copy(t.biases[l][:], parts[part+1].Data)
		t.means(l).Uncentre(parts[part], t.biases[l][:n])
	}
}

// Trained returns, in the memory of w, the weights of the network as it now is, with the means taken into
// the biases, and with zeros for the features that no input has had.
func (t *Trainer) Trained(w Weights) Weights {
	w = Weights{t.Weights.Width, append(w.All[:0], t.Weights.All...)}
	parts := w.parts()
	for i := range parts[tablePart].Data {
		if t.Squares[i] == 0 {
			w.All[i] = 0
		}
	}
	for l, part := range denseParts {
		t.means(l).Uncentre(parts[part], parts[part+1].Data)
	}
	return w
}

// Adopt gives a new trainer the weights of a trained network, so that [Trainer.Trained] returns
// them. Call [Trainer.Centre] before the first step.
func (t *Trainer) Adopt(w Weights) {
	copy(t.Weights.All, w.All)
	for i, x := range w.All {
		if x != 0 {
			t.Squares[i] = floor
		}
	}
	t.Sync()
}

// Centre sets the means, which must be zero, to those over inputs, and changes the biases so
// that no output changes. Left to drift there, the means would undo what the weights had learned.
func (t *Trainer) Centre(inputs []Input) {
	p := t.Passes[0]
	p.Forward(inputs)
	for l, part := range denseParts {
		for i := range t.means(l) {
			t.means(l)[i], p.sums[l][i] = p.sums[l][i]/float32(len(inputs))+floor, 0
		}
		t.means(l).Centre(p.weights[part], p.weights[part+1].Data)
	}
	p.count = 0
	t.Sync()
}

// Step takes one share of a step against the sum of the passes' gradients, which it
// clears. There is a share for each pass, and goroutines may take them at once. A feature
// that no input had is left as it is.
func (t *Trainer) Step(share int, rate float64) {
	// A new weight's sum of squares starts at zero, so its first steps are the longest.
	step := float32(rate / math.Sqrt(1-memory))
	parts := &t.Passes[0].weights
	features, width := parts[tablePart].Rows, t.Weights.Width
	const block = 64 // rows, whose marks fill a cache line
	for first := share * block; first < features; first += len(t.Passes) * block {
		for row := first; row < min(first+block, features); row++ {
			touched := false
			for _, p := range t.Passes {
				touched, p.touched[row] = touched || p.touched[row], false
			}
			if touched {
				t.descend(row*width, width, step)
			}
		}
	}
	if share > 0 {
		return
	}
	at := features * width
	for _, part := range denseParts {
		size := len(parts[part].Data)
		t.descend(at, size, step)
		t.descend(at+size, width, step*biasGain) // the heads' bias is padded to this length
		at += size + width
	}
	t.updateMeans()
	t.Sync()
}

// descend steps n weights from the index from.
func (t *Trainer) descend(from, n int, step float32) {
	sum := t.Passes[0].grad.All[from:][:n]
	for _, p := range t.Passes[1:] {
		kernel.Add(sum, p.grad.All[from:])
		clear(p.grad.All[from:][:n])
	}
	kernel.RMSProp(t.Weights.All[from:][:n], sum, t.Squares[from:], step, memory, floor)
}

func (t *Trainer) updateMeans() {
	count := 0
	for _, p := range t.Passes {
		count, p.count = count+p.count, 0
	}
	for l := range denseParts {
		means := t.means(l)
		for i, mean := range means {
			var sum float32
			for _, p := range t.Passes {
				sum, p.sums[l][i] = sum+p.sums[l][i], 0
			}
			// The floor keeps the mean of a unit that is always off from denormal numbers.
			means[i] += meanRate * (sum/float32(max(count, 1)) + floor - mean)
		}
	}
}
