package macro

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
)

// Few is the [Tree.Shortlist] of searches and training, where a longer one did not repay its time.
const Few = 2

// shortlist thins out the choices from p in place, as [Tree.Shortlist] says.
func (tree *Tree) shortlist(choices []Choice, p *Position) []Choice {
	if !tree.Freezes() {
		return choices
	}
	kept, n := choices[:0], tree.Shortlist
	for len(choices) > 0 {
		alike := numAlike(choices)
		if alike > n {
			tree.promote(choices[:alike], &p.tally, n)
		}
		kept, choices = append(kept, choices[:min(alike, n)]...), choices[alike:]
	}
	return kept
}

// numAlike returns how many choices in a row are ways to play the first one's card.
func numAlike(choices []Choice) int {
	first, n := choices[0], 1
	for n < len(choices) && choices[n].from == first.from && choices[n].card == first.card && choices[n].home == first.home {
		n++
	}
	return n
}

// promote moves to the front the n choices whose chains bury least. A card that is added to
// a chain counts once, and once more for each card of the pile that is above a lower one.
func (tree *Tree) promote(choices []Choice, t *tally, n int) {
	var buried [engine.MaxPiles]int
	for i := range tree.root.NumPiles() {
		if t.fixed[i] == 0 {
			continue
		}
		lowest, blockers := engine.King, 0
		for _, c := range tree.fixedCards(t, i) {
			if c.Rank() > lowest {
				blockers++
			}
			lowest = min(lowest, c.Rank())
		}
		buried[i] = (tree.stayingRank(t, i) - choices[0].closes() + 1) * (1 + blockers)
	}
	tree.costs = tree.costs[:0]
	for _, choice := range choices {
		cost := 0
		for piles := choice.freezeOn; piles != 0; piles &= piles - 1 {
			cost += buried[bits.TrailingZeros16(piles)]
		}
		tree.costs = append(tree.costs, cost)
	}
	for i := range n {
		best := i + slices.Index(tree.costs[i:], slices.Min(tree.costs[i:]))
		choices[i], choices[best], tree.costs[best] = choices[best], choices[i], tree.costs[i]
	}
}
