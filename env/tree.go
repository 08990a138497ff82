package env

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/team"
)

// DefaultMaxNodes is the limit of a [Tree] unless another is given, and mostNodes the highest.
const (
	DefaultMaxNodes = 5_000_000
	mostNodes       = 1_000_000_000
)

// ErrTreeFull is wrapped by the error for a tree that would pass its limit.
var ErrTreeFull = errors.New("the tree is full")

// TreeOptions describe a [Tree]. The zero value has the defaults.
type TreeOptions struct {
	// MaxNodes limits its size. A node takes 16 bytes, and 400 to 1,300 more once it is expanded.
	MaxNodes int
	// Ways, unless it is 0, leaves only so many of the ways in which one move can freeze cards: those that
	// bury least. The tree is then smaller and may miss a win. Our own training keeps 2.
	Ways int
	// Workers write observations; 0 means one a core. Results do not depend on it.
	Workers int
}

// A Tree is for searching the macro moves of many positions at once. Its nodes are numbers, and its
// roots are the first, in the order of their environments. It has every way to freeze cards, and keeps
// their suits open. It holds only what the players know, so it ends at the draw of an unseen card.
//
// Use it from one goroutine at a time. A call that returns an error changes nothing.
type Tree struct {
	game     *engine.Game
	forest   macro.Forest
	roots    []treeRoot
	maxNodes int
	team     *team.Team
	readers  []macro.Reader // one for each worker
}

type treeRoot struct {
	view engine.View
	// useful is set if the environment has that mask, which needs the history.
	useful  bool
	history History
}

// NewTree returns a tree with a root at the present position of each environment, which are of one game.
func NewTree(envs []*Env, o TreeOptions) (*Tree, error) {
	workers, err := workersFor(len(envs), o.Workers)
	if err != nil {
		return nil, err
	}
	t := &Tree{game: envs[0].config.Game, maxNodes: cmp.Or(o.MaxNodes, DefaultMaxNodes), team: team.New(workers)}
	if t.maxNodes < len(envs) || t.maxNodes > mostNodes {
		return nil, fmt.Errorf("the limit of nodes must be from %d, for the roots, to %d, not %d", len(envs), mostNodes, t.maxNodes)
	}
	if t.forest.Shortlist = o.Ways; o.Ways < 0 {
		return nil, fmt.Errorf("the number of ways cannot be %d", o.Ways)
	}
	t.readers = make([]macro.Reader, t.team.Workers())
	for i, e := range envs {
		switch game := e.config.Game; {
		case !e.started:
			return nil, ErrNeedsReset
		case game != t.game && game.Hash() != t.game.Hash():
			return nil, fmt.Errorf("environment %d is of another game than the first", i)
		case e.macro != nil:
			t.forest.AddPath(&e.macro.path)
		default:
			t.forest.Add(e.View())
		}
		t.roots = append(t.roots, treeRoot{*e.View(), e.config.Mask == MaskUseful, e.history})
	}
	return t, nil
}

// Game returns the game of the tree's environments.
func (t *Tree) Game() *engine.Game { return t.game }

// Len returns the number of nodes.
func (t *Tree) Len() int { return t.forest.Len() }

// NumRoots returns the number of roots.
func (t *Tree) NumRoots() int { return len(t.roots) }

func (t *Tree) check(nodes ...int) error {
	for _, n := range nodes {
		if n < 0 || n >= t.Len() {
			return fmt.Errorf("there is no node %d: the tree's are from 0 to %d", n, t.Len()-1)
		}
	}
	return nil
}

// Expand appends to dst all the children of each node in turn. A node that is expanded again has
// the same children. One that is won or blind, or has no macro move, has none.
func (t *Tree) Expand(dst, nodes []int) ([]int, error) {
	if err := t.check(nodes...); err != nil {
		return dst, err
	}
	undo, given := t.forest.Checkpoint(), len(dst)
	for _, n := range nodes {
		first, end := t.forest.Children(n)
		if t.Len() > t.maxNodes || len(dst)-given+end-first > t.maxNodes {
			undo()
			return dst[:given], fmt.Errorf("%w: it may have %d nodes; expand fewer, begin a new tree, or raise its limit", ErrTreeFull, t.maxNodes)
		}
		for child := first; child < end; child++ {
			dst = append(dst, child)
		}
	}
	return dst, nil
}

// A Node is what is known of a node besides its observation.
type Node struct {
	// Parent is the node itself for a root.
	Parent int
	// Key is the same for the nodes of one root that are one position, so that a search can drop all but one.
	Key uint64
	// Cards counts the cards on the foundations, and Loose those that lie on a parent in a pile's top run.
	Cards, Loose int
	Won          bool
	// Blind is set if the last move drew an unseen card. That lies on the waste as [engine.FaceDown].
	Blind bool
}

// Observe describes nodes. It fills in about and observations, either of which may be nil, with one for each.
func (t *Tree) Observe(nodes []int, about []Node, observations *Observations) error {
	err := t.check(nodes...)
	if about != nil && len(about) != len(nodes) {
		err = fmt.Errorf("there is room to describe %d nodes, not %d", len(about), len(nodes))
	} else if observations != nil {
		err = cmp.Or(err, observations.check(t.game, len(nodes)))
	}
	if err != nil {
		return err
	}
	t.each(len(nodes), func(r *macro.Reader, i int) {
		tree, p := r.Read(&t.forest, nodes[i])
		if about != nil {
			about[i] = Node{t.forest.Parent(nodes[i]), r.Key(), p.NumHome(), p.NumLoose(), tree.Won(p), p.Blind()}
		}
		if observations != nil {
			observations.WritePosition(i, tree, p)
		}
	})
	return nil
}

// each calls do with each number below n, on all workers.
func (t *Tree) each(n int, do func(r *macro.Reader, i int)) {
	const atOnce, chunk = 1 << 20, 64
	for first := 0; first < n; first += atOnce {
		t.team.Run(min(atOnce, n-first), chunk, func(worker, from, to int) {
			for i := from; i < to; i++ {
				do(&t.readers[worker], first+i)
			}
		})
	}
}

// At returns a node as a position of package agents/macro, with its tree, until the next call of any method.
func (t *Tree) At(node int) (*macro.Tree, *macro.Position, error) {
	if err := t.check(node); err != nil {
		return nil, nil, err
	}
	tree, p := t.readers[0].Read(&t.forest, node)
	return tree, p, nil
}

// Line returns the ordinary actions that lead to a node from its root, and end at the position that it is
// observed as. They settle the frozen cards' suits, so play a long line and not its first macro move.
func (t *Tree) Line(node int) ([]int, error) {
	if err := t.check(node); err != nil {
		return nil, err
	}
	moves, first, ok := t.forest.Line(node)
	if !ok {
		return nil, errors.New("the root's macro actions have left the frozen cards' suits open, so no ordinary actions start there: ask for the macro actions")
	}
	root, space, actions := t.roots[first], NewActionSpace(t.game), make([]int, len(moves))
	for i, m := range moves {
		if root.useful {
			root.history.Record(&root.view, m)
		}
		actions[i] = space.Action(&root.view, m)
		if root.view.Do(m); root.useful && root.stalled() && (i+1 < len(moves) || t.goesOn(node)) {
			return nil, fmt.Errorf("the useful mask would end the episode after %d of the line's %d actions: use the legal mask", i+1, len(moves))
		}
	}
	return actions, nil
}

func (r *treeRoot) stalled() bool {
	return r.view.WasteTop() != engine.FaceDown && len(r.history.Useful(nil, &r.view)) == 0
}

func (t *Tree) goesOn(node int) bool {
	tree, p := t.readers[0].Read(&t.forest, node)
	return len(tree.Candidates(nil, p)) > 0
}

// Action returns the macro action that leads to a node from its parent. It is -1 for a root, and for a way
// to freeze cards that has no action.
func (t *Tree) Action(node int) (int, error) {
	if err := t.check(node); err != nil {
		return 0, err
	}
	return t.forest.Action(node), nil
}
