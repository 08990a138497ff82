package policynet

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/model"
)

// Algo is the algorithm that these networks' model files name.
const Algo = "ppo"

// MaxHidden is the widest that a network can be.
const MaxHidden = 512

// A Net is a network for one game.
type Net struct {
	// Params holds each layer's weights and then its biases.
	Params []float32
	Layers []Layer
	Design

	// Apply lays the network's steps on g. The results are columns: the logits of each
	// input's actions in turn, and each input's value.
	Apply func(g Graph, s *Scratch, inputs []Input) (logits, values Node)

	game    *engine.Game
	space   env.ObservationSpace
	dense   env.DenseSpace
	cards   env.CardsSpace
	actions env.ActionSpace
}

// A Layer takes x to xW + b, where W is In×Out, and then perhaps through a ReLU.
type Layer struct {
	Name    string
	In, Out int
	ReLU    bool
	// Weight and Bias are where W and b begin among the parameters.
	Weight, Bias int
	// fanIn is the number of inputs that can be other than 0 at once.
	fanIn int
}

// weights and bias return the layer's part of the parameters, or of their gradient.
func (l Layer) weights(all []float32) kernel.Matrix { return kernel.Of(l.In, l.Out, all[l.Weight:]) }
func (l Layer) bias(all []float32) []float32        { return all[l.Bias:][:l.Out] }

// A Design is all that fixes a network's layers, besides the game.
type Design struct {
	Observation env.Observation
	Actions     env.Actions
	// Arch is "piles", "flat" or [Afterstates], and Hidden the width of each layer.
	Arch   string
	Hidden int
}

func (d Design) String() string {
	return fmt.Sprintf("%s network of width %d on the %s observation, with %s actions", d.Arch, d.Hidden, d.Observation, d.Actions)
}

// Check reports why there is no such network.
func (d Design) Check() error {
	architectures := []string{"piles", "flat", Afterstates}
	_, badActions := env.ParseActions(string(d.Actions))
	switch {
	case versions[d.Observation] == 0:
		return userfile.InKey("observation", suggest.Unknown("observation", string(d.Observation), []string{"dense", "buried", "cards", "features"}))
	case badActions != nil:
		return userfile.InKey("actions", badActions)
	case d.Arch == Afterstates && (d.Actions != env.ActionsMacro || d.Observation != env.ObservationFeatures):
		return userfile.InKey("network", fmt.Errorf("%q needs macro actions and the features observation", d.Arch))
	case !slices.Contains(architectures, d.Arch):
		return userfile.InKey("network", suggest.Unknown("network", d.Arch, architectures))
	case d.Arch == "flat" && (d.Observation == env.ObservationCards || d.Observation == env.ObservationFeatures): // names, and not amounts
		return userfile.InKey("network", fmt.Errorf("%q cannot read the %s observation; use \"piles\"", d.Arch, d.Observation))
	}
	return userfile.Within("hidden", d.Hidden, 1, MaxHidden)
}

// New returns a network whose parameters are all 0.
func New(game *engine.Game, d Design) (*Net, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	d.Actions, _ = env.ParseActions(string(d.Actions))
	n := &Net{
		Design: d, game: game, space: d.Observation.Space(game),
		dense: env.NewDenseSpace(game), cards: env.NewCardsSpace(game), actions: d.Actions.Space(game),
	}
	switch {
	case d.Arch == Afterstates:
		n.buildAfterstates(d.Hidden)
	case d.Arch == "flat":
		n.buildFlat(d.Hidden)
	case d.Observation == env.ObservationCards:
		n.buildCards(d.Hidden)
	case d.Observation == env.ObservationFeatures:
		n.buildFeatures(d.Hidden)
	default:
		n.buildPiles(d.Hidden)
	}
	return n, nil
}

func (n *Net) macro() bool { return n.Actions == env.ActionsMacro }

func (n *Net) addLayer(name string, in, out int, relu bool) Layer {
	l := Layer{name, in, out, relu, len(n.Params), len(n.Params) + in*out, in}
	n.Layers = append(n.Layers, l)
	n.Params = append(n.Params, make([]float32, (in+1)*out)...)
	return l
}

// addEmbedding adds a layer that reads bags of so many of its tokens.
func (n *Net) addEmbedding(name string, tokens, bag, out int) Layer {
	n.addLayer(name, tokens, out, true)
	l := &n.Layers[len(n.Layers)-1]
	l.fanIn = bag
	return *l
}

// Randomize draws the weights as in He et al., "Delving deep into rectifiers"
// (2015). Those of the outputs start small, so the first policy is near uniform.
func (n *Net) Randomize(rng *rand.Rand) {
	for _, l := range n.Layers {
		spread := math.Sqrt(2 / float64(l.fanIn))
		if !l.ReLU {
			spread /= 100
		}
		for i := l.Weight; i < l.Bias; i++ {
			n.Params[i] = float32(rng.NormFloat64() * spread)
		}
	}
}

// tensors returns the parameters by name, without copying them.
func (n *Net) tensors() []model.Tensor {
	var ts []model.Tensor
	for _, l := range n.Layers {
		ts = append(ts,
			model.Tensor{Name: l.Name + ".weight", Shape: []int{l.In, l.Out}, Data: l.weights(n.Params).Data},
			model.Tensor{Name: l.Name + ".bias", Shape: []int{l.Out}, Data: l.bias(n.Params)})
	}
	return ts
}

// Model returns a copy of the network as a model.
func (n *Net) Model() *model.Model {
	m := &model.Model{Info: model.Info{Algo: Algo, Arch: n.Arch, Features: versions[n.Observation]}, Tensors: n.tensors()}
	if n.macro() {
		m.Actions = string(n.Actions)
	}
	for i := range m.Tensors {
		m.Tensors[i].Data = slices.Clone(m.Tensors[i].Data)
	}
	return m
}

// Describe returns the design of the network in m. Its width is 0 if m does not show one.
func Describe(m *model.Model) Design {
	first, _ := m.Tensor(firstBias, -1)
	return Design{observationOf(m.Features), cmp.Or(env.Actions(m.Actions), env.ActionsOrdinary), m.Arch, len(first.Data)}
}

// firstBias is a tensor that every network has, with a value for each unit of a layer.
const firstBias = "encoder.bias"

// Load returns the network in m, or the reason why it does not fit the game. The model
// decides which observation it reads.
func Load(game *engine.Game, m *model.Model) (*Net, error) {
	d := Describe(m)
	_, missing := m.Tensor(firstBias, -1)
	if err := cmp.Or(m.CheckFeatures(versions[d.Observation]), missing); err != nil {
		return nil, err
	}
	n, err := New(game, d)
	if err != nil {
		return nil, err
	}
	return n, n.Adopt(m)
}

// Adopt copies the parameters of m, or reports why they do not fit.
func (n *Net) Adopt(m *model.Model) error {
	if d := Describe(m); d != n.Design {
		return fmt.Errorf("the model has the %v, not the %v", d, n.Design)
	}
	if err := m.CheckFeatures(versions[n.Observation]); err != nil {
		return err
	}
	for _, want := range n.tensors() {
		t, err := m.Tensor(want.Name, want.Shape...)
		if err != nil {
			return err
		}
		copy(want.Data, t.Data)
	}
	return nil
}
