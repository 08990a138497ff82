package solver

import (
	"cmp"
	"slices"

	"github.com/patience/patience/engine"
)

// bytesPerWidth bounds the memory that a beam needs for each unit of its width:
// four nodes, their candidates, and a trail and a table slot for each step.
const bytesPerWidth = 32 << 10

// A node is a position on the beam. Where the tally is not exact, a real position
// that has it shows that the steps can be played.
type node struct {
	view  *engine.View // nil if the tally has chains
	tally tally
	cost  int32
	trail *trail
}

// A trail is the steps that led to a node, last first.
type trail struct {
	before *trail
	step   step
}

func (t *trail) steps() (steps []step) {
	for ; t != nil; t = t.before {
		steps = append(steps, t.step)
	}
	slices.Reverse(steps)
	return steps
}

// A candidate is a step that has been costed, but not yet played.
type candidate struct {
	cost   int32
	parent int32
	step   step
}

type beamSearch struct {
	*game
	budget *budget
	judge  *judge
	width  int
	// identity says which positions count as one.
	identity   func(*tally) fingerprint
	seen       table
	candidates []candidate
	buf        []step
	spent      []*node // nodes to use again
}

// beam looks for a win, keeping the best width positions at each step. Positions
// compete only with those that have had as many draws: otherwise any move, however
// bad, would beat a draw.
func beam(g *game, b *budget, width, round int) (line []engine.Move, won bool) {
	s := beamSearch{game: g, budget: b, judge: newJudge(g, round), width: width, seen: table{limit: width * bytesPerWidth / 2}}
	// Positions that differ only in their chains crowd a beam, but now and then the
	// win lies in that difference.
	if s.identity = g.outline; round%2 == 1 {
		s.identity = g.fingerprint
	}
	root := s.newNode()
	if root.tally = g.tallyOf(g.root); root.view != nil {
		*root.view = *g.root
		mover{View: root.view}.gather()
	}
	for nodes := []*node{root}; len(nodes) > 0 && b.left() > 0; {
		var winner *node
		if nodes, winner = s.betweenDraws(nodes); winner != nil {
			return g.lineOf(winner.trail.steps()), true
		}
		turn := step{from: engine.Stock}
		for _, n := range nodes {
			if n.view != nil {
				mover{View: n.view}.play(&n.tally, turn)
			}
			g.do(&n.tally, turn)
			n.trail = &trail{n.trail, turn}
		}
		nodes = slices.DeleteFunc(nodes, func(n *node) bool { return s.lost(&n.tally) })
	}
	return nil, false
}

// betweenDraws plays on from the nodes without drawing. It returns the best
// positions to draw in, or a won one.
func (s *beamSearch) betweenDraws(nodes []*node) (best []*node, winner *node) {
	s.seen.clear()
	for _, n := range nodes {
		n.cost = s.judge.cost(&n.tally)
		if f := s.identity(&n.tally); !s.has(f) {
			s.seen.put(f, true)
		}
	}
	for len(nodes) > 0 {
		for _, n := range nodes {
			if s.remaining(&n.tally) == 0 {
				return nil, n
			}
		}
		s.listCandidates(nodes)
		var dropped []*node
		for _, n := range nodes {
			if n.tally.canTurn() {
				best = append(best, n)
			} else {
				dropped = append(dropped, n)
			}
		}
		slices.SortStableFunc(best, func(a, b *node) int { return cmp.Compare(a.cost, b.cost) })
		if len(best) >= s.width {
			best, dropped = best[:s.width], append(dropped, best[s.width:]...)
			limit := best[s.width-1].cost + s.judge.slack()
			s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool {
				return c.cost > limit && nodes[c.parent].tally.canTurn()
			})
		}
		nodes = s.playCandidates(nodes)
		s.spent = append(s.spent, dropped...)
	}
	return best, nil
}

func (s *beamSearch) newNode() *node {
	if s.suits != nil {
		return new(node)
	}
	return &node{view: new(engine.View)}
}

// lost applies the deadlock test, unless spaces can be filled: then it seldom
// repays its time.
func (s *beamSearch) lost(t *tally) bool { return s.fillKeys == 0 && s.dead(t) }

func (s *beamSearch) has(f fingerprint) bool {
	_, ok := s.seen.get(f)
	return ok
}

func (s *beamSearch) listCandidates(nodes []*node) {
	s.candidates = s.candidates[:0]
	for i, n := range nodes {
		s.buf = s.steps(s.buf[:0], &n.tally)
		for _, step := range s.judge.bestCarriers(s.buf, &n.tally) {
			if step.from != engine.Stock && s.budget.spend() {
				t := n.tally
				s.do(&t, step)
				s.candidates = append(s.candidates, candidate{s.judge.cost(&t), int32(i), step})
			}
		}
	}
}

// playCandidates returns the best new positions that the candidates lead to.
func (s *beamSearch) playCandidates(parents []*node) (nodes []*node) {
	slices.SortFunc(s.candidates, func(a, b candidate) int {
		if a.cost != b.cost {
			return int(a.cost - b.cost)
		}
		return cmp.Compare(a.order(), b.order())
	})
	for _, c := range s.candidates {
		if len(nodes) == s.width {
			break
		}
		if len(s.spent) == 0 {
			s.spent = append(s.spent, s.newNode())
		}
		parent, n := parents[c.parent], s.spent[len(s.spent)-1]
		n.tally = parent.tally
		s.do(&n.tally, c.step)
		f := s.identity(&n.tally)
		if s.has(f) || !s.budget.spend() {
			continue
		}
		if n.view != nil {
			if *n.view = *parent.view; !(mover{View: n.view}).play(&parent.tally, c.step) {
				continue
			}
		}
		s.seen.put(f, true)
		if c.step.commits() && s.lost(&n.tally) {
			continue
		}
		n.cost, n.trail = c.cost, &trail{parent.trail, c.step}
		nodes, s.spent = append(nodes, n), s.spent[:len(s.spent)-1]
	}
	return nodes
}

// order breaks ties, so that no result depends on how a library sorts.
func (c candidate) order() int64 {
	order := int64(c.parent)<<40 | int64(c.step.carriers)<<24 | int64(c.step.from)<<16 | int64(c.step.card)<<8
	if c.step.home {
		order++
	}
	return order
}
