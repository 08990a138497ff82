// Package model is the model file: a network's tensors in the safetensors format, with what
// the network is for and where it came from. Learners make models, and agents play with them.
// docs/formats.md describes the file.
package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/patience/patience/engine"
)

// A Model is a trained network.
type Model struct {
	Info
	Tensors []Tensor
}

// A Tensor is a named array in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// Tensor returns the tensor of the given name, which must have the given shape.
// A size of -1 stands for any size. The tensor's data is not copied.
func (m *Model) Tensor(name string, shape ...int) (Tensor, error) {
	i := slices.IndexFunc(m.Tensors, func(t Tensor) bool { return t.Name == name })
	if i < 0 {
		return Tensor{}, fmt.Errorf("the model has no tensor %q, which architecture %q needs", name, m.Arch)
	}
	t := m.Tensors[i]
	if !slices.EqualFunc(t.Shape, shape, func(have, want int) bool { return want == -1 || have == want }) {
		return Tensor{}, fmt.Errorf("tensor %q has shape %v, but architecture %q needs %v", name, t.Shape, m.Arch, shape)
	}
	return t, nil
}

// CheckGame reports a model that was not trained for game. Games are told apart by their
// rules, not their names.
func (m *Model) CheckGame(game *engine.Game) error {
	switch {
	case m.RulesHash == game.Hash():
		return nil
	case m.Game != game.Name():
		return fmt.Errorf("the model was trained for game %q, not %q", m.Game, game.Name())
	}
	return fmt.Errorf("the model was trained for other rules of %q (hash %q, not %q)", m.Game, m.RulesHash, game.Hash())
}

// CheckFeatures reports a model that reads another version of its features.
func (m *Model) CheckFeatures(version int) error {
	if m.Features != version {
		return fmt.Errorf("the model reads version %d of the features, and this build has version %d", m.Features, version)
	}
	return nil
}

// checkFinite reports the first weight that is NaN or infinite.
func (m *Model) checkFinite() error {
	for _, t := range m.Tensors {
		for i, x := range t.Data {
			if !(math.Abs(float64(x)) <= math.MaxFloat32) {
				return fmt.Errorf("tensor %q holds %v at index %d", t.Name, x, i)
			}
		}
	}
	return nil
}
