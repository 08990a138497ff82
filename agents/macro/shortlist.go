package macro

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
)

// Few is the [Tree.Shortlist] of searches and training, where a longer one did not repay its time.
const Few = 2

// shortlist thins out the steps from p in place, as [Tree.Shortlist] says.
func (g *Tree) shortlist(steps []Step, p *Position) []Step {
	if !g.Freezes() {
		return steps
	}
	kept, n := steps[:0], g.Shortlist
	for len(steps) > 0 {
		first, alike := steps[0], 1
		for alike < len(steps) && steps[alike].from == first.from && steps[alike].card == first.card && steps[alike].home == first.home {
			alike++
		}
		if alike > n {
			g.promote(steps[:alike], &p.tally, n)
		}
		kept, steps = append(kept, steps[:min(alike, n)]...), steps[alike:]
	}
	return kept
}

// promote moves to the front the n steps whose chains bury least. A card that is added to
// a chain counts once, and once more for each card of the pile that is above a lower one.
func (g *Tree) promote(steps []Step, t *tally, n int) {
	var buried [engine.MaxPiles]int
	for i := range g.root.NumPiles() {
		if t.fixed[i] == 0 {
			continue
		}
		lowest, blockers := engine.King, 0
		for _, c := range g.fixedCards(t, i) {
			if c.Rank() > lowest {
				blockers++
			}
			lowest = min(lowest, c.Rank())
		}
		buried[i] = (g.stubRank(t, i) - steps[0].closes() + 1) * (1 + blockers)
	}
	g.costs = g.costs[:0]
	for _, s := range steps {
		cost := 0
		for piles := s.carriers; piles != 0; piles &= piles - 1 {
			cost += buried[bits.TrailingZeros16(piles)]
		}
		g.costs = append(g.costs, cost)
	}
	for i := range n {
		best := i + slices.Index(g.costs[i:], slices.Min(g.costs[i:]))
		steps[i], steps[best], g.costs[best] = steps[best], steps[i], g.costs[i]
	}
}
