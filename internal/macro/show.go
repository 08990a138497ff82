package macro

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
)

// Show returns a real position that p stands for, in a tree that [Tree.ResetShown] began. It is
// not to be changed, and may be in the memory of scratch.
//
// Where choices freeze cards, it depends on p alone. Of the suits that are undecided, it has those
// free that are nearest to going home, and they lie on the parents that are furthest from it.
func (tree *Tree) Show(scratch *engine.View, p *Position) *engine.View {
	if p.view != nil {
		return p.view
	}
	var (
		piles [engine.MaxPiles][engine.MaxHeight]engine.Card
		a     = engine.Arrangement{Waste: p.Waste(), Stock: p.KnownStock(), Home: p.home, Hidden: p.Hidden(), RedealsLeft: p.RedealsLeft()}
		tops  [engine.King + 1]uint16 // the piles, by the rank of their top card so far
	)
	lay := func(pile int, c engine.Card) {
		a.Piles[pile] = piles[pile][:len(a.Piles[pile])+1]
		a.Piles[pile][len(a.Piles[pile])-1] = c
		tops[c.Rank()+1] &^= 1 << pile
		tops[c.Rank()] |= 1 << pile
	}
	for i := range tree.root.NumPiles() {
		if n := copy(piles[i][:], tree.fixedCards(&p.tally, i)); n > 0 {
			a.Piles[i] = piles[i][:n]
			tops[piles[i][n-1].Rank()] |= 1 << i
		}
	}
	for rank := engine.King - 1; rank >= engine.Ace; rank-- {
		if p.suits[rank] == 0 {
			continue
		}
		shown := tree.shownSplit(&p.tally, rank)
		for slot, on := uint8(0), p.slots[rank]; on != 0; slot, on = slot+1, on&(on-1) {
			lay(bits.TrailingZeros16(on), engine.NewCard(rank, shown.suit(slot)))
		}
		for suit, n := range shown.mobile {
			for range n {
				lay(p.leastWanted(&a, tops[rank+1]), engine.NewCard(rank, engine.Suit(suit)))
			}
		}
	}
	*scratch = tree.root
	scratch.Rearrange(&a)
	return scratch
}

// leastWanted returns the one of some piles whose top card is furthest from going home.
func (t *tally) leastWanted(a *engine.Arrangement, piles uint16) (best int) {
	for lowest := engine.King + 1; piles != 0; piles &= piles - 1 {
		i := bits.TrailingZeros16(piles)
		top := a.Piles[i][len(a.Piles[i])-1]
		height := t.home[0].Height(top.Suit())
		if height >= top.Rank() {
			height = t.home[1].Height(top.Suit())
		}
		if height < lowest {
			best, lowest = i, height
		}
	}
	return best
}

// shownSplit returns the first of a rank's [Tree.bestAssignments].
func (tree *Tree) shownSplit(t *tally, rank int) split {
	splits := tree.suits.at(t.suits[rank]).splits
	best, most := splits[0], -1
	for i := 0; i < len(splits) && len(splits) > 1; i++ {
		if urgency := t.urgency(rank, splits[i].mobile); urgency > most {
			best, most = splits[i], urgency
		}
	}
	return best
}

// shownLine is [Tree.Line], with the moves that then lead to the very position that [Tree.Show] gives.
func (tree *Tree) shownLine(dst []engine.Move, choices []Choice) []engine.Move {
	if !tree.Freezes() {
		return tree.Line(dst, choices...)
	}
	tree.real = tree.root
	p := Position{tally: tree.start}
	tree.arrange(mover{&tree.real, &dst}, &p.tally, choices, func(ends []assignment, t *tally, rank int) []assignment {
		return append(ends, tree.shownSplit(t, rank).assignment)
	})
	a, shown := &tree.arranger, tree.Show(new(engine.View), &p)
	for pile := range a.staying {
		a.staying[pile] = int(p.fixed[pile] + p.frozen[pile])
	}
	// The mobile cards take their places from the highest rank down, so that none is moved again.
	for rank := engine.King - 1; rank >= engine.Ace; rank-- {
		for i := range shown.NumPiles() {
			wanted, lying := shown.Pile(i)[a.staying[i]:], a.Pile(i)[a.staying[i]:]
			switch {
			case len(wanted) == 0 || wanted[0].Rank() != rank:
			case slices.Index(lying, wanted[0]) == 0:
				a.staying[i]++
			default:
				a.bring(wanted[0], i)
			}
		}
	}
	return dst
}
