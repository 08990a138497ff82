package macro

import (
	"cmp"
	"slices"

	"github.com/patience/patience/engine"
)

// Ways returns the most offers that have the same place and kind under some rules. Only ways to freeze cards can be more.
func Ways(r engine.Rules) int { return waysFor(Freezes(r)) }

func waysFor(freezes bool) int {
	if freezes {
		return 32
	}
	return maxSlots // the most parents of a card, and the most cards that can go home
}

// A Kind says what an [Offer] does at its place.
type Kind uint8

// The kinds. A pile's head is its top fixed card, and the waste's is its top card.
const (
	Build     Kind = iota // the head goes to a parent or a space
	Home                  // the head goes home
	LooseHome             // a card that lies above the head goes home
	Kinds
)

// An Offer is a choice with a number in a fixed set of actions. Stored policies and episodes
// depend on these numbers, so they never change.
type Offer struct {
	Choice
	Action int
}

// The actions begin with a draw, a redeal, and one that is no choice. Then come the piles and the
// waste, each with its kinds, each with its ways. Where cards freeze, the ways that bury least come first.
const (
	actionDraw, actionRedeal = 0, 1
	firstAction              = 3
)

// NumActions returns the number of actions of a game with so many piles and [Ways].
func NumActions(piles, ways int) int { return firstAction + (piles+1)*int(Kinds)*ways }

// SplitAction returns what the action of a card stands for. The place after the last pile is the waste.
func SplitAction(action, ways int) (place int, kind Kind, way int) {
	action -= firstAction
	return action / ways / int(Kinds), Kind(action / ways % int(Kinds)), action % ways
}

// plays reports whether [Tree.Play] would find a way to play a candidate.
func (tree *Tree) plays(p *Position, choice Choice) bool {
	return tree.Complete() || tree.playIn(&tree.real, &tree.next, p, choice)
}

// offers returns, in the memory of dst, the choices in p that have an action. Shown is the real position that stands
// for p. A shortlist, as in [Tree.Shortlist], leaves some out, and changes the action of none.
func (tree *Tree) offers(dst []Offer, p *Position, shown *engine.View, shortlist int) []Offer {
	ways := waysFor(tree.Freezes())
	tree.choices = tree.Candidates(tree.choices[:0], p)
	groups, longest := tree.groups[:0], 0
	for rest := tree.choices; len(rest) > 0; {
		alike := numAlike(rest)
		kept := min(alike, ways)
		if alike > 1 && tree.Freezes() {
			kept = min(kept, cmp.Or(shortlist, ways))
			tree.promote(rest[:alike], &p.tally, kept)
		}
		groups, rest, longest = append(groups, rest[:kept]), rest[alike:], max(longest, kept)
	}
	tree.groups = groups

	// Several loose cards of one pile may go home. They share its ways, and each has its best first.
	dst = dst[:0]
	var taken [engine.MaxPiles + 1][Kinds]int
	for round := range longest {
		for _, group := range groups {
			switch {
			case round >= len(group) || !tree.plays(p, group[round]):
			case group[round].from != engine.Stock:
				place, kind := p.placeOf(group[round], shown)
				if way := &taken[place][kind]; *way < ways {
					dst = append(dst, Offer{group[round], firstAction + (place*int(Kinds)+int(kind))*ways + *way})
					*way++
				}
			case shown.StockLen() > 0:
				dst = append(dst, Offer{group[round], actionDraw})
			default:
				dst = append(dst, Offer{group[round], actionRedeal})
			}
		}
	}
	slices.SortFunc(dst, func(a, b Offer) int { return a.Action - b.Action })
	return dst
}

// placeOf returns the place and the kind of a card's choice.
func (t *tally) placeOf(choice Choice, shown *engine.View) (int, Kind) {
	place := min(int(choice.from), shown.NumPiles())
	switch {
	case choice.from == anyLoose:
		place, _ = mover{View: shown}.find(choice.card)
		return place, LooseHome
	case t.takesLoose(choice):
		return place, LooseHome
	case choice.home:
		return place, Home
	}
	return place, Build
}

// takesLoose reports whether a choice's card is loose, be it frozen or not.
func (t *tally) takesLoose(choice Choice) bool {
	return choice.from == anyLoose || choice.from.IsPile() && t.frozen[choice.from] > 0
}
