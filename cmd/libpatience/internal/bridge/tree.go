package bridge

import (
	"cmp"
	"fmt"

	"github.com/patience/patience/env"
)

// maxChildrenBytes bounds the observations of one expansion.
const maxChildrenBytes = 2 << 30

// A tree is searched by the caller, who first asks how many children some nodes have, and then for those.
type tree struct {
	*env.Tree
	space    env.ObservationSpace
	children []int // of the last expansion
}

// roots are an object that has positions: environments, or an evaluation.
type roots interface{ present() []*env.Env }

type treeRequest struct {
	Observation string `json:"observation"`
	MaxNodes    int    `json:"max_nodes"`
	Ways        int    `json:"ways"`
	Workers     int    `json:"workers"`
}

// openTree opens a tree with a root for each of those positions.
func openTree(of roots, c call, r *treeRequest) (any, error) {
	kind, badKind := env.ParseObservation(r.Observation)
	t, err := env.NewTree(of.present(), env.TreeOptions{MaxNodes: r.MaxNodes, Ways: r.Ways, Workers: r.Workers})
	if err := cmp.Or(badKind, err); err != nil {
		return nil, err
	}
	space := kind.Space(t.Game())
	return c.library.open(&tree{Tree: t, space: space}, description{"roots": t.NumRoots()}.with(space)), nil
}

func (t *tree) size(call, *none) (any, error) { return t.Len(), nil }

// expand returns the number of the nodes' children.
func (t *tree) expand(c call, _ *none) (any, error) {
	nodes, err := all[int](c.memory.Nodes, "nodes")
	if err == nil {
		t.children, err = t.Expand(t.children[:0], nodes)
	}
	if _, size := elementOf(t.space); err == nil && len(t.children) > maxChildrenBytes/size {
		err = fmt.Errorf("the observations of %d children would be over the limit of %d GiB for one call: expand fewer nodes at a time",
			len(t.children), maxChildrenBytes>>30)
	}
	return len(t.children), err
}

// listChildren writes those children.
func (t *tree) listChildren(c call, _ *none) (any, error) {
	nodes, err := elements[int](c.memory.Nodes, "nodes", len(t.children))
	copy(nodes, t.children)
	return nil, err
}

// observe writes what there is to know of some nodes.
func (t *tree) observe(c call, _ *none) (any, error) {
	nodes, badNodes := all[int](c.memory.Nodes, "nodes")
	about, badAbout := elements[env.Node](c.memory.About, "descriptions", len(nodes))
	dst, badDst := observations(t.space, c.memory.Observations, "observations", len(nodes))
	if err := cmp.Or(badNodes, badAbout, badDst); err != nil {
		return nil, err
	}
	return nil, t.Observe(nodes, about, &dst)
}

// actions writes the macro action that leads to each of some nodes.
func (t *tree) actions(c call, _ *none) (any, error) {
	nodes, badNodes := all[int](c.memory.Nodes, "nodes")
	actions, err := elements[int](c.memory.Actions, "actions", len(nodes))
	err = cmp.Or(badNodes, err)
	for i := 0; i < len(nodes) && err == nil; i++ {
		actions[i], err = t.Action(nodes[i])
	}
	return nil, err
}

type lineRequest struct {
	Node int `json:"node"`
}

func (t *tree) line(_ call, r *lineRequest) (any, error) { return t.Line(r.Node) }
