package poolnet

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const numFeatures, width = 300, 2 * MinWidth

func randomWeights() Weights {
	w := NewWeights(numFeatures, width)
	w.Randomize(rand.New(rand.NewPCG(1, 2)))
	return w
}

// randomInputs returns inputs of the first so many features, some with empty kinds and groups.
func randomInputs(n, features int) (inputs []Input) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range n {
		var in Input
		for range Kinds {
			groups := rng.IntN(14)
			in = append(in, uint16(groups))
			for range groups {
				size := rng.IntN(30)
				in = append(in, uint16(size))
				for range size {
					in = append(in, uint16(rng.IntN(features)))
				}
			}
		}
		inputs = append(inputs, in)
	}
	return inputs
}

type batch struct {
	outputs [][]float64
	means   [][]float64 // of each dense layer's products
}

// exactBatch states the network again, plainly and in float64. Unless level is nil, each
// dense layer's products are shifted to have those means.
func exactBatch(w Weights, inputs []Input, level [][]float64) (b batch) {
	parts := w.parts()
	for _, in := range inputs {
		x := make([]float64, Kinds*width)
		for kind, rows := range in.groups() {
			for unit := range width {
				var sum float64
				for _, r := range rows {
					sum += float64(parts[tablePart].Data[int(r)*width+unit])
				}
				x[kind*width+unit] += max(sum, 0)
			}
		}
		b.outputs = append(b.outputs, x)
	}
	for l, part := range denseParts {
		mean, products := make([]float64, parts[part].Cols), make([][]float64, len(inputs))
		for k, x := range b.outputs {
			products[k] = make([]float64, len(mean))
			for j := range mean {
				for i := range x {
					products[k][j] += x[i] * float64(parts[part].Data[i*len(mean)+j])
				}
				mean[j] += products[k][j] / float64(len(inputs))
			}
		}
		for _, y := range products {
			for j := range y {
				if y[j] += float64(parts[part+1].Data[j]); level != nil {
					y[j] += level[l][j] - mean[j]
				}
				if part != headsPart {
					y[j] = max(y[j], 0)
				}
			}
		}
		b.outputs, b.means = products, append(b.means, mean)
	}
	return b
}

func exact(w Weights, in Input) []float64 { return exactBatch(w, []Input{in}, nil).outputs[0] }

func TestFloatsAndIntegersAgreeWithThePlainNetwork(t *testing.T) {
	w, inputs := randomWeights(), randomInputs(50, numFeatures)
	logits, _ := NewTrainer(w, 1).Passes[0].Forward(inputs)
	net := NewNet(w)
	for i, in := range inputs {
		rounded := net.Forward(in)
		for head, want := range exact(w, in) {
			if math.Abs(float64(logits.Row(i)[head])-want) > 1e-5 || math.Abs(float64(rounded[head])/Unit-want) > 0.01 {
				t.Fatalf("head %d is %v in floats and %d/%d in integers, want %v", head, logits.Row(i)[head], rounded[head], Unit, want)
			}
		}
	}
}

func TestGradient(t *testing.T) {
	w, inputs, slopes := randomWeights(), randomInputs(2, 20), [2][Heads]float32{{1, -0.5, 2}, {0.5, 1, -3}}
	// The gradient is that of a network in which only the biases can shift all inputs' outputs alike.
	level := exactBatch(w, inputs, nil).means
	loss := func() (sum float64) {
		for i, out := range exactBatch(w, inputs, level).outputs {
			for head, x := range out {
				sum += float64(slopes[i][head]) * x
			}
		}
		return sum
	}
	pass := NewTrainer(w, 1).Passes[0]
	_, grad := pass.Forward(inputs)
	for i := range inputs {
		copy(grad.Row(i), slopes[i][:])
	}
	pass.Backward()

	moved := 0
	for i := 0; i < len(w.All); i += 13 {
		x := w.All[i]
		w.All[i] = x + 1e-7
		up, high := loss(), w.All[i]
		w.All[i] = x - 1e-7
		want := (up - loss()) / (float64(high) - float64(w.All[i]))
		if w.All[i] = x; math.Abs(float64(pass.grad.All[i])-want) > 1e-5+1e-3*math.Abs(want) {
			t.Fatalf("weight %d: the gradient is %v, but differences give %v", i, pass.grad.All[i], want)
		}
		if want != 0 {
			moved++
		}
	}
	if moved < 200 {
		t.Errorf("only %d weights have a gradient", moved)
	}
}

// fit teaches the first head to be 1 on the inputs, which it shares among the passes.
func fit(inputs []Input, passes, steps int) *Trainer {
	t := NewTrainer(randomWeights(), passes)
	for range steps {
		for i, pass := range t.Passes {
			mine := inputs[i*len(inputs)/passes : (i+1)*len(inputs)/passes]
			logits, grad := pass.Forward(mine)
			for k := range mine {
				grad.Row(k)[0] = logits.Row(k)[0] - 1
			}
			pass.Backward()
		}
		for share := range passes {
			t.Step(share, 5e-4)
		}
	}
	return t
}

func TestStepsDescendWhateverThePasses(t *testing.T) {
	inputs := randomInputs(48, 200)
	one, three := fit(inputs, 1, 400), fit(inputs, 3, 400)
	for _, in := range inputs {
		if a, b := exact(one.Trained(Weights{}), in)[0], exact(three.Trained(Weights{}), in)[0]; math.Abs(a-1) > 0.1 || math.Abs(b-1) > 0.1 {
			t.Errorf("one pass learned %v and three %v, want 1", a, b)
		}
	}
}

func TestAdoptedWeightsAreCentredAndUnchanged(t *testing.T) {
	want, inputs := randomWeights(), randomInputs(40, numFeatures)
	trainer := NewTrainer(NewWeights(numFeatures, width), 1)
	trainer.Adopt(want)
	trainer.Centre(inputs)
	if got := trainer.Trained(Weights{}); !slices.EqualFunc(got.All, want.All, func(a, b float32) bool { return max(a-b, b-a) < 1e-4 }) {
		t.Error("the network has changed")
	}
	pass := trainer.Passes[0]
	pass.Forward(inputs)
	for l := range denseParts {
		for i, mean := range trainer.means(l) {
			if got := pass.sums[l][i] / float32(len(inputs)); max(got-mean, mean-got) > 1e-4 {
				t.Errorf("input %d of layer %d has the mean %v, and is centred on %v", i, l, got, mean)
			}
		}
	}
}

func TestModelKeepsWhatPlayUses(t *testing.T) {
	inputs := randomInputs(12, 200)
	w := fit(inputs, 1, 3).Trained(Weights{})
	m := w.Model(1)
	if rows := m.Tensors[0]; len(rows.Data) != 200 {
		t.Errorf("the model keeps %d rows, and 200 were trained", len(rows.Data))
	}
	back, err := Load(m, numFeatures)
	if err != nil {
		t.Fatal(err)
	}
	if a, b := NewNet(w), NewNet(back); !slices.Equal(a.table, b.table) || a.Forward(inputs[0]) != b.Forward(inputs[0]) {
		t.Error("the network came back changed")
	}
	for _, index := range []float32{-1, 0.5, numFeatures} {
		m.Tensors[0].Data[3] = index
		if _, err := Load(m, numFeatures); err == nil || !strings.Contains(err.Error(), "none of the 300 features") {
			t.Errorf("row %v: got %v", index, err)
		}
	}
	w.All[5] = float32(math.NaN())
	if _, err := w.Model(1).Encode(); err == nil {
		t.Error("a NaN was rounded to a number")
	}
}

func BenchmarkForward(b *testing.B) {
	n, inputs := NewNet(randomWeights()), randomInputs(100, numFeatures)
	for i := 0; b.Loop(); i++ {
		n.Forward(inputs[i%len(inputs)])
	}
}
