package policynet

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/model"
)

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

var thieves = must(engine.Load("thieves-of-egypt"))

// A kind of network is a design but for its width.
type kind struct {
	arch        string
	observation env.Observation
	actions     env.Actions
}

var (
	piles = kind{"piles", env.ObservationDense, env.ActionsOrdinary}
	flat  = kind{"flat", env.ObservationDense, env.ActionsOrdinary}
	cards = kind{"piles", env.ObservationCards, env.ActionsOrdinary}
	kinds = []kind{
		piles, flat, cards, {"piles", env.ObservationFeatures, env.ActionsOrdinary},
		{"piles", env.ObservationCards, env.ActionsMacro}, {Afterstates, env.ObservationFeatures, env.ActionsMacro},
	}
)

func inputOf(n *Net, e *env.Env, actions []int) Input {
	in := Input{Actions: actions}
	n.Observe(&in, e)
	return in
}

// positions returns so many positions of random play, as environments and as inputs of n.
func positions(rng *rand.Rand, n *Net, count int) (envs []*env.Env, inputs []Input) {
	e := must(env.New(env.Config{Game: thieves, Actions: n.Actions, Mask: env.MaskLegal}))
	for step := 0; len(inputs) < count; step++ {
		actions := e.Actions(nil)
		if len(actions) == 0 {
			must(e.Reset())
			continue
		}
		if step%7 == 0 {
			envs, inputs = append(envs, e.Clone()), append(inputs, inputOf(n, e, actions))
		}
		must(e.Step(actions[rng.IntN(len(actions))]))
	}
	return envs, inputs
}

// random returns a network none of whose parameters is 0 or tiny. Its width takes both a
// kernel and plain Go.
func random(rng *rand.Rand, game *engine.Game, k kind) *Net {
	n := must(New(game, Design{k.observation, k.actions, k.arch, 35}))
	for _, l := range n.Layers {
		for i := l.Weight; i < l.Bias+l.Out; i++ {
			n.Params[i] = float32(rng.NormFloat64() / math.Sqrt(float64(l.fanIn)))
		}
	}
	return n
}

// outputs returns each input's logits, followed by its value.
func outputs(n *Net, inputs []Input) [][]float32 {
	all := make([][]float32, len(inputs))
	_ = NewBackend(n, 2).Forward(inputs, func(i int, out Output) { all[i] = append(slices.Clone(out.Logits), out.Value) })
	return all
}

func nearly(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-5 })
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, arch := range kinds {
		rng := rand.New(rand.NewPCG(1, 2))
		n := random(rng, thieves, arch)
		_, inputs := positions(rng, n, shardSize+3)
		// The loss weighs every output differently.
		weight := func(input, output int) float32 { return float32(math.Cos(float64(3*input + output))) }
		loss := func() (sum float64) {
			for i, out := range outputs(n, inputs) {
				for j, x := range out {
					sum += float64(weight(i, j)) * float64(x)
				}
			}
			return sum
		}
		grad := make([]float32, len(n.Params))
		_ = NewBackend(n, 2).Gradient(grad, inputs, func(i int, _ Output, dLogits []float32) float32 {
			for j := range dLogits {
				dLogits[j] = weight(i, j)
			}
			return weight(i, len(dLogits))
		})

		// Each tensor moves along a direction of its own: one at random, turned so that
		// the slope is not lost in rounding.
		at := 0
		for _, tensor := range n.tensors() {
			h := 1e-3 / math.Sqrt(float64(len(tensor.Data))) // few units cross their ReLU's corner
			own, start, direction := grad[at:][:len(tensor.Data)], slices.Clone(tensor.Data), make([]float64, len(tensor.Data))
			at += len(own)
			got := 0.0
			for i, g := range own {
				direction[i] = math.Copysign(rng.Float64(), float64(g))
				got += direction[i] * float64(g)
			}
			moved := func(by float64) float64 {
				for i := range start {
					tensor.Data[i] = start[i] + float32(by*direction[i])
				}
				defer copy(tensor.Data, start)
				return loss()
			}
			if want := (moved(h) - moved(-h)) / (2 * h); !(math.Abs(got-want) < 0.03*math.Abs(want)) {
				t.Errorf("%s, %s: the slope is %g, want %g", arch, tensor.Name, got, want)
			}
		}
	}
}

func TestAnOutputDependsOnNeitherTheBatchNorTheOtherActions(t *testing.T) {
	for _, arch := range kinds {
		rng := rand.New(rand.NewPCG(3, 4))
		n := random(rng, thieves, arch)
		envs, inputs := positions(rng, n, 2*shardSize+1)
		for i, want := range outputs(n, inputs) {
			last := len(inputs[i].Actions) - 1
			if arch.arch == Afterstates { // which reads all of the mask's
				last = 0
			}
			if got := outputs(n, []Input{inputOf(n, envs[i], inputs[i].Actions[last:])})[0]; !nearly(got, want[last:]) {
				t.Errorf("%s, input %d: alone %v, in the batch %v", arch, i, got, want[last:])
			}
		}
	}
}

// sortedOutputs returns the outputs of n on a deal, in an order that owes nothing to the actions'.
func sortedOutputs(n *Net, game *engine.Game, deal engine.Layout) []float32 {
	e := must(env.New(env.Config{Game: game, Mask: env.MaskLegal}))
	must(e.ResetTo(deal))
	return slices.Sorted(slices.Values(outputs(n, []Input{inputOf(n, e, e.Actions(nil))})[0]))
}

func firstDeal(game *engine.Game) engine.Layout {
	state := must(must(deals.Open(game, "shuffled", deals.Train, 0)).Deal(0))
	return state.Layout()
}

func TestThePilesNetworksTreatAllPilesAlike(t *testing.T) {
	game := must(engine.Load("thirty-nine-steps")) // its piles are dealt alike
	for _, k := range []kind{piles, cards} {
		n, deal := random(rand.New(rand.NewPCG(5, 6)), game, k), firstDeal(game)
		want := sortedOutputs(n, game, deal)
		slices.Reverse(deal.Tableau)
		if got := sortedOutputs(n, game, deal); !nearly(got, want) || len(slices.Compact(want)) < 4 {
			t.Errorf("%s: with the piles reversed %v, want %v", k, got, want)
		}
	}
}

func TestTheCardsNetworkTreatsAllSuitsAlike(t *testing.T) {
	n, deal := random(rand.New(rand.NewPCG(5, 6)), thieves, cards), firstDeal(thieves)
	want := sortedOutputs(n, thieves, deal)
	// Each suit becomes the next, which keeps the colours alternating.
	for _, pile := range append(deal.Tableau, deal.Stock) {
		for i, c := range pile {
			pile[i] = engine.NewCard(c.Rank(), (c.Suit()+1)%engine.NumSuits)
		}
	}
	if got := sortedOutputs(n, thieves, deal); !nearly(got, want) || len(slices.Compact(want)) < 4 {
		t.Errorf("with the suits changed %v, want %v", got, want)
	}
}

func TestLogSoftmaxSurvivesHugeLogitsAndASingleAction(t *testing.T) {
	const half = -math.Ln2
	for _, test := range [][2][]float32{
		{{1e38}, {0}},
		{{-1e38, -1e38}, {half, half}},
		{{1000, 1000, 0}, {half, half, half - 1000}},
		{{3e38, -3e38}, {0, -math.MaxFloat32}},
	} {
		got := slices.Clone(test[0])
		if LogSoftmax(got); !nearly(got, test[1]) {
			t.Errorf("%v gives %v, want %v", test[0], got, test[1])
		}
	}
}

func TestLoad(t *testing.T) {
	for _, arch := range kinds {
		n := random(rand.New(rand.NewPCG(7, 8)), thieves, arch)
		saved := func() *model.Model {
			m := n.Model()
			m.Game, m.RulesHash = thieves.Name(), thieves.Hash()
			return must(model.Decode(must(m.Encode())))
		}
		if !slices.Equal(must(Load(thieves, saved())).Params, n.Params) {
			t.Errorf("%s: the parameters changed in the file", arch)
		}
		for want, damage := range map[string]func(m *model.Model){
			"unknown network": func(m *model.Model) { m.Arch = "conv" },
			"version":         func(m *model.Model) { m.Features = 9 },
			"value.bias": func(m *model.Model) {
				m.Tensors = slices.DeleteFunc(m.Tensors, func(t model.Tensor) bool { return t.Name == "value.bias" })
			},
			"encoder.weight": func(m *model.Model) { slices.Reverse(must(m.Tensor("encoder.weight", -1, -1)).Shape) },
		} {
			m := saved()
			damage(m)
			if _, err := Load(thieves, m); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want an error about %s", arch, err, want)
			}
		}
	}
}

// An input that is the mean is 0 to a centred layer, so its weights then do not matter.
func TestCentringHidesTheWeightsFromTheMeanInput(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	n := random(rng, thieves, flat)
	_, inputs := positions(rng, n, 1)
	c, grad, want := NewCentring(n), make([]float32, len(n.Params)), outputs(n, inputs)[0]
	c.Measure(inputs, false)
	_ = NewBackend(n, 1).Gradient(grad, inputs, func(int, Output, []float32) float32 { return 1 })
	plain := slices.Clone(grad)
	_ = c.Step(grad, func() error {
		for _, l := range n.Layers {
			if weights := l.weights(grad).Data; !nearly(weights, make([]float32, len(weights))) || !slices.Equal(l.bias(grad), l.bias(plain)) {
				t.Errorf("%s: the weights have a gradient, or that of the biases changed", l.Name)
			}
			kernel.Scale(l.weights(n.Params).Data, -0.5)
		}
		return nil
	})
	if got := outputs(n, inputs)[0]; !nearly(got, want) {
		t.Errorf("the output went from %v to %v", want, got)
	}
	c.Measure(inputs, true)
	if got := outputs(n, inputs)[0]; !nearly(got, make([]float32, len(got))) {
		t.Errorf("after a reset the output is %v", got)
	}
}
