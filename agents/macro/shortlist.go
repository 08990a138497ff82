package macro

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
)

// Few is the [Tree.Shortlist] of searches and training, where a longer one did not repay its time.
const Few = 2

// shortlist thins out the choices from p in place, as [Tree.Shortlist] says.
func (g *Tree) shortlist(choices []Choice, p *Position) []Choice {
	if !g.Freezes() {
		return choices
	}
	kept, n := choices[:0], g.Shortlist
	for len(choices) > 0 {
		first, alike := choices[0], 1
		for alike < len(choices) && choices[alike].from == first.from && choices[alike].card == first.card && choices[alike].home == first.home {
			alike++
		}
		if alike > n {
			g.promote(choices[:alike], &p.tally, n)
		}
		kept, choices = append(kept, choices[:min(alike, n)]...), choices[alike:]
	}
	return kept
}

// promote moves to the front the n choices whose chains bury least. A card that is added to
// a chain counts once, and once more for each card of the pile that is above a lower one.
func (g *Tree) promote(choices []Choice, t *tally, n int) {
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
		buried[i] = (g.stubRank(t, i) - choices[0].closes() + 1) * (1 + blockers)
	}
	g.costs = g.costs[:0]
	for _, s := range choices {
		cost := 0
		for piles := s.carriers; piles != 0; piles &= piles - 1 {
			cost += buried[bits.TrailingZeros16(piles)]
		}
		g.costs = append(g.costs, cost)
	}
	for i := range n {
		best := i + slices.Index(g.costs[i:], slices.Min(g.costs[i:]))
		choices[i], choices[best], g.costs[best] = choices[best], choices[i], g.costs[i]
	}
}
