package sparsenet

import (
	"slices"

	"github.com/patience/patience/model"
)

// Arch names the architecture in model files.
const Arch = "sparse-64-32-2"

// Model returns a copy of the weights, as a model file holds them, for a version of the features.
func (n *Net) Model(features int) *model.Model {
	return &model.Model{Info: model.Info{Arch: Arch, Features: features}, Tensors: split(slices.Clone(n.Weights))}
}

// Load returns the network of a model for so many features.
func Load(m *model.Model, features int) (*Net, error) {
	n := New(features)
	for _, part := range split(n.Weights) {
		t, err := m.Tensor(part.Name, part.Shape...)
		if err != nil {
			return nil, err
		}
		copy(part.Data, t.Data)
	}
	n.Sync()
	return n, nil
}
