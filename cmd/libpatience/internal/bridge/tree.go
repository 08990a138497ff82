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

// ofSettings name an object that has positions: environments, or an evaluation.
type ofSettings struct {
	Of int64 `json:"of"`
}

// tree returns a tree with a root for each of those positions, and a copy of the first one's environment.
func (r *ofSettings) tree(l *Library, options env.TreeOptions) (t *env.Tree, first *env.Env, err error) {
	err = l.with(r.Of, func(o any) error {
		envs := o.(interface{ present() []*env.Env }).present()
		if t, err = env.NewTree(envs, options); err == nil {
			first = envs[0].Clone()
		}
		return err
	})
	return t, first, err
}

type treeRequest struct {
	ofSettings
	Observation string `json:"observation"`
	MaxNodes    int    `json:"max_nodes"`
	Ways        int    `json:"ways"`
	Workers     int    `json:"workers"`
}

func (l *Library) openTree(_ call, r *treeRequest) (any, error) {
	kind, badKind := env.ParseObservation(r.Observation)
	t, _, err := r.tree(l, env.TreeOptions{MaxNodes: r.MaxNodes, Ways: r.Ways, Workers: r.Workers})
	if err := cmp.Or(badKind, err); err != nil {
		return nil, err
	}
	space := kind.Space(t.Game())
	return l.open(&tree{Tree: t, space: space}, description{"roots": t.NumRoots()}.with(space)), nil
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
