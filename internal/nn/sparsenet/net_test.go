package sparsenet

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomNet() *Net {
	n := New(numFeatures)
	n.Randomize(rand.New(rand.NewPCG(1, 2)))
	return n
}

const numFeatures = 10_000

// randomInputs returns inputs as long as a position's.
func randomInputs(n int) (inputs [][]uint16) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range n {
		input := make([]uint16, 200+rng.IntN(200))
		for i := range input {
			input[i] = uint16(min(rng.IntN(numFeatures), rng.IntN(numFeatures)))
		}
		inputs = append(inputs, input)
	}
	return inputs
}

func equalGains(gain float32) []float32 { return slices.Repeat([]float32{gain}, numFeatures) }

// exactLoss states the network again, plainly and in float64.
func exactLoss(w []float64, features []uint16, target Output) (loss float64) {
	w1, w := w[:numFeatures*wide], w[numFeatures*wide:]
	b1, w2, b2, w3, b3 := w, w[wide:], w[wide+wide*narrow:], w[wide+wide*narrow+narrow:], w[len(w)-heads:]
	second := slices.Clone(b2[:narrow])
	for i := range wide {
		x := b1[i]
		for _, f := range features {
			x += w1[int(f)*wide+i]
		}
		for j := range narrow {
			second[j] += max(x, x*Slope) * w2[i*narrow+j]
		}
	}
	for h := range heads {
		z := b3[h]
		for j, x := range second {
			z += max(x, x*Slope) * w3[h*narrow+j]
		}
		p, y := 1/(1+math.Exp(-z)), float64(target[h])
		loss -= y*math.Log(p) + (1-y)*math.Log(1-p)
	}
	return loss
}

func TestGradient(t *testing.T) {
	features, target := []uint16{3, 700, 700, 41, numFeatures - 1}, Output{0.9, 0.2}
	n := randomNet()
	w := make([]float64, len(n.Weights))
	for i, x := range n.Weights {
		w[i] = float64(x)
	}
	n.Learn(features, target, 1, equalGains(1))

	var indices []int
	for _, f := range append(features, 4) {
		for i := range wide {
			indices = append(indices, int(f)*wide+i)
		}
	}
	for i := numFeatures * wide; i < len(w); i++ {
		indices = append(indices, i)
	}
	const h = 1e-7
	for _, i := range indices {
		x := w[i]
		w[i] = x + h
		up := exactLoss(w, features, target)
		w[i] = x - h
		down := exactLoss(w, features, target)
		w[i] = x
		if got, want := x-float64(n.Weights[i]), (up-down)/(2*h); math.Abs(got-want) > 1e-7+1e-4*math.Abs(want) {
			t.Fatalf("weight %d: the gradient is %v, but differences give %v", i, got, want)
		}
	}
}

func TestRoundingChangesLittle(t *testing.T) {
	n := randomNet()
	for _, features := range randomInputs(200) {
		rounded, exact := n.Forward(features), n.Learn(features, Output{}, 0, equalGains(1))
		if math.Abs(float64(rounded[Win]-exact[Win])) > 0.005 {
			t.Fatalf("the output is %v with rounded weights and %v without", rounded, exact)
		}
	}
}

func TestModelRoundTrip(t *testing.T) {
	n := randomNet()
	m := n.Model(1)
	back, err := Load(m, numFeatures)
	if err != nil || !slices.Equal(back.Weights, n.Weights) || !slices.Equal(back.coarse, n.coarse) {
		t.Fatalf("the network came back changed, or not at all: %v", err)
	}
	if _, err := Load(m, numFeatures+1); err == nil || !strings.Contains(err.Error(), "sparse.weight") {
		t.Errorf("another number of features gave %v", err)
	}
}

func TestForwardAllocatesNothing(t *testing.T) {
	n, features := randomNet(), randomInputs(1)[0]
	if allocations := testing.AllocsPerRun(10, func() { n.Forward(features) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkForward(b *testing.B) {
	n, inputs := randomNet(), randomInputs(500)
	for i := 0; b.Loop(); i++ {
		n.Forward(inputs[i%len(inputs)])
	}
}
