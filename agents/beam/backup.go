package beam

import (
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/internal/macro"
)

// BackUp works out a target for every position that the search has expanded, for a network
// to learn from, and calls visit with each but the root. It returns the root's.
//
// A position's target is the value of the choice that the network would make there, moved
// by lambda toward that choice's own target if it was expanded. On a single line that is the
// λ-return of TD(λ). Backing up the best outcome instead would teach the network to count on
// luck that it does not have without the search.
func (s *Search) BackUp(lambda float32, visit func(p *macro.Position, target value.Value)) value.Value {
	nodes := s.nodes[:s.used]
	// A node comes after the one that first reached it, so going backwards finds most
	// targets ready. The others are those of positions that were reached again.
	for i := len(nodes) - 1; i >= 0; i-- {
		n := nodes[i]
		var best *valued
		for _, index := range s.children[n.firstChild:n.endChild] {
			if child := &s.valued[index]; best == nil || child.value.Score() > best.value.Score() {
				best = child
			}
		}
		switch {
		case best == nil:
			n.target = s.Judge.Final(&n.position)
		case best.node != nil && best.node.backed && s.skips(n):
			n.target = best.node.target
		case best.node != nil && best.node.backed:
			n.target = best.value.Toward(best.node.target, lambda)
		default:
			n.target = best.value
		}
		if n.backed = true; i > 0 && !s.skips(n.from.node) {
			visit(&n.position, n.target)
		}
	}
	return nodes[0].target
}

// skips reports whether the position after n is passed over.
func (s *Search) skips(n *node) bool { return s.SkipForced && n.endChild-n.firstChild == 1 }
