// Package value asks a value network what may be expected of a position.
//
// A [Net] comes from [Shipped] or [FromModel], and any other network can stand in for one as an
// [Evaluator]. A [Judge] joins either to a tree of package macro, which is all that a search needs: the
// choices in a position, and the value of each.
package value

import (
	"cmp"
	"fmt"

	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/grouped"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/model"
)

// The algorithms that train value networks, as model files name them.
const (
	// AlgoSearch trains a network that reads groups of features of a position of package macro.
	AlgoSearch = "search"
	// AlgoTD trains one that reads [env.Features].
	AlgoTD = "td"
)

// A Net is a value network of either algorithm. Goroutines may share it.
type Net struct {
	pooled *poolnet.Net
	sparse *sparsenet.Net
	ways   int
}

// Ways returns the number of ways to freeze cards that the network learned to choose among, or 0 for
// all. It plays worse among more, since it has seen none of the others.
func (n *Net) Ways() int { return n.ways }

// FeatureVersion is the version of the features that a network of [AlgoSearch] reads.
const FeatureVersion = grouped.Version

// NumFeatures returns the number of distinct features that a network of [AlgoSearch] reads.
func NumFeatures() int { return grouped.Count() }

// FromModel returns the network of m, which it copies. The features have a meaning under any
// rules, so it does not ask which game m is for; [model.Model.CheckGame] does. Each version of
// the features that a release has had is still worked out for the models that read it.
func FromModel(m *model.Model) (*Net, error) {
	switch m.Arch {
	case poolnet.Arch:
		weights, err := poolnet.Load(m, grouped.Count())
		if err := cmp.Or(m.CheckFeatures(FeatureVersion), err); err != nil {
			return nil, err
		}
		return &Net{pooled: poolnet.NewNet(weights), ways: m.Ways}, nil
	case sparsenet.Arch:
		net, err := sparsenet.Load(m, env.NumFeatures)
		if err := cmp.Or(m.CheckFeatures(env.FeatureVersion), err); err != nil {
			return nil, err
		}
		return &Net{sparse: net}, nil
	}
	return nil, fmt.Errorf("the model's architecture is %q, but a value network's is %q or %q", m.Arch, poolnet.Arch, sparsenet.Arch)
}

// FromWeights returns the network that the learner of [AlgoSearch] has so far, without the detour of a model.
func FromWeights(w poolnet.Weights) *Net { return &Net{pooled: poolnet.NewNet(w)} }

// Evaluate makes the network an [Evaluator]. It has no errors.
func (n *Net) Evaluate(b *Batch) ([]Value, error) {
	b.values = b.values[:0]
	for i := range b.positions {
		b.values = append(b.values, n.estimate(b, b.tree, &b.positions[i]))
	}
	return b.values, nil
}

// OfNodes appends the values of some of a tree's nodes to dst.
func (n *Net) OfNodes(dst []Value, tree *env.Tree, nodes []int) ([]Value, error) {
	b := new(Batch)
	for _, node := range nodes {
		owner, p, err := tree.At(node)
		if err != nil {
			return dst, err
		}
		dst = append(dst, n.estimate(b, owner, p))
	}
	return dst, nil
}

// estimate values a position, in the memory of b.
func (n *Net) estimate(b *Batch, tree *macro.Tree, p *macro.Position) Value {
	end := final(tree, p, n.pooled != nil)
	switch {
	case end.Win == 1:
		return end
	case n.sparse != nil:
		b.features = env.Features(b.sparse[:0], tree.Show(&b.view, p))
		out := n.sparse.Forward(b.features)
		return end.gain(min(out[sparsenet.Win], almost), out[sparsenet.Share], 0)
	}
	b.features = b.encoder.Encode(tree, p)
	out := n.pooled.Forward(b.features)
	return end.gain(min(sigmoid(out[0]), almost), sigmoid(out[1]), sigmoid(out[2]))
}
