package macro

import (
	"slices"

	"github.com/patience/patience/engine"
)

// A Forest is the trees of several roots, whose nodes are numbered as they are found. A node that has
// not been expanded is only its parent and a choice, and its position is worked out when it is read.
type Forest struct {
	// Shortlist is as in a [Tree].
	Shortlist int

	nodes    []node
	branches []*branch
	reader   Reader
	// offers are those of the branch that was last asked about.
	offering *branch
	offers   []Offer
}

// none is the branch of no node.
const none = -1

type node struct {
	// from is the parent's branch, and own is this node's. A root is its own parent.
	from, own int32
	choice    Choice
}

// A branch is a root, or a node that has been expanded.
type branch struct {
	position Position
	root     *root
	node     int32
	// Its children are the nodes from first up to end. First is none until they are listed.
	first, end int32
}

type root struct {
	tree Tree
	// open is set if the position is not the tree's root but an undecided one of a path, and so has no one real position.
	open bool
}

// Add adds a root at a real position.
func (f *Forest) Add(v *engine.View) {
	r := &root{tree: Tree{shares: true}}
	f.add(r, r.tree.ResetShown(v))
}

// AddPath adds a root at the end of a path, and keeps open what that has.
func (f *Forest) AddPath(p *Path) {
	if !p.Undecided() {
		f.Add(p.View())
		return
	}
	r := &root{open: true}
	r.tree.adopt(&p.tree)
	f.add(r, p.at)
}

func (f *Forest) add(r *root, p Position) {
	n, b := int32(len(f.nodes)), int32(len(f.branches))
	f.nodes, f.branches = append(f.nodes, node{from: b, own: b}), append(f.branches, &branch{position: p, root: r, node: n, first: none})
}

// Len returns the number of nodes.
func (f *Forest) Len() int { return len(f.nodes) }

// Parent returns the parent of a node, or a root itself.
func (f *Forest) Parent(n int) int { return int(f.branches[f.nodes[n].from].node) }

// Children returns the nodes that a node's choices lead to, from first up to end. It adds them if they are new.
func (f *Forest) Children(n int) (first, end int) {
	r := &f.reader
	if own := f.nodes[n].own; own != none && f.branches[own].first != none {
		return int(f.branches[own].first), int(f.branches[own].end)
	}
	tree, p := r.Read(f, n)
	if f.nodes[n].own == none {
		b := &branch{position: *p, root: r.root, node: int32(n)}
		if p.view != nil {
			b.position.view = new(*p.view)
		}
		f.nodes[n].own, f.branches = int32(len(f.branches)), append(f.branches, b)
	}
	own, first := f.nodes[n].own, len(f.nodes)
	tree.Shortlist = f.Shortlist
	for _, choice := range tree.listed(p) {
		if tree.plays(p, choice) {
			f.nodes = append(f.nodes, node{own, none, choice})
		}
	}
	f.branches[own].first, f.branches[own].end = int32(first), int32(len(f.nodes))
	return first, len(f.nodes)
}

// Checkpoint returns a function that takes back the children that have been added since.
func (f *Forest) Checkpoint() (undo func()) {
	nodes, branches := len(f.nodes), len(f.branches)
	return func() {
		for _, n := range f.nodes[nodes:] {
			f.branches[n.from].first = none
		}
		for _, b := range f.branches[branches:] {
			f.nodes[b.node].own = none
		}
		f.nodes, f.branches = f.nodes[:nodes], slices.Delete(f.branches, branches, len(f.branches))
	}
}

// Line returns the moves that lead to what a node is shown as, and the root that they start from. It reports false if
// that root is undecided.
func (f *Forest) Line(n int) (_ []engine.Move, root int, ok bool) {
	var choices []Choice
	for root = n; f.Parent(root) != root; root = f.Parent(root) {
		choices = append(choices, f.nodes[root].choice)
	}
	tree, _ := f.reader.Read(f, root)
	if len(choices) == 0 || f.reader.root.open {
		return nil, root, len(choices) == 0
	}
	slices.Reverse(choices)
	return tree.shownLine(nil, choices), root, true
}

// Action returns that of the offer that leads to a node from its parent, or -1 if there is none.
func (f *Forest) Action(n int) int {
	if parent := f.branches[f.nodes[n].from]; parent != f.offering {
		tree, p := f.reader.Read(f, int(parent.node))
		f.offering, f.offers = parent, tree.offers(f.offers, p, tree.Show(&f.reader.view, p), 0)
	}
	i := slices.IndexFunc(f.offers, func(o Offer) bool { return o.Choice == f.nodes[n].choice })
	if i < 0 || f.Parent(n) == n {
		return -1
	}
	return f.offers[i].Action
}

// A Reader works out the positions of a forest's nodes, for one goroutine. Several may read at once.
type Reader struct {
	tree Tree
	root *root     // that the tree has
	at   *Position // the last position read

	played Position
	view   engine.View
}

// Read returns the position of a node and its tree, until the next call.
func (r *Reader) Read(f *Forest, n int) (*Tree, *Position) {
	at := f.nodes[n]
	parent := f.branches[at.from]
	if r.root != parent.root {
		r.root = parent.root
		r.tree.adopt(&r.root.tree)
	}
	switch r.at = &r.played; {
	case at.own == none:
		r.tree.playIn(&r.view, r.at, &parent.position, at.choice)
	case at.own == at.from && !r.root.open: // a root is shown as it was given
		r.played = parent.position
		r.played.view = &r.tree.root
	default:
		r.at = &f.branches[at.own].position
	}
	return &r.tree, r.at
}

// Key returns a number for the last position read, which is the same wherever its root's choices reach it.
func (r *Reader) Key() uint64 { return r.tree.digest(r.at) }
