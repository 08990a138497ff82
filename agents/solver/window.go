package solver

import "github.com/patience/patience/engine"

const (
	// widestWindow is the most ranks that a window counts, and widestAtTop the most
	// if the Queens are among them. Others are seldom both lost and exhausted.
	widestWindow = 4
	widestAtTop  = 7
	// plenty is more spare parents than the cards of one key can use.
	plenty = 64
)

// windows returns easier tally games, narrowest first. Each counts parents only
// for a few adjacent ranks. Any other card is exempt, as in the deadlock test:
// once one of its parents has been on top, it has plenty. So little choice is left
// that a shortage of parents in a window is soon proved.
func (g *game) windows() (games []*game) {
	if g.fillKeys != 0 { // a space makes up for any shortage
		return nil
	}
	for width := 1; width <= widestAtTop; width++ {
		for low := engine.Ace + 1; low+width <= engine.King; low++ {
			if width > widestWindow && low+width < engine.King {
				continue
			}
			w := *g
			w.suits = nil
			for c := range g.root.Cards().All() {
				if c.Rank() < low || c.Rank() >= low+width {
					w.exempt |= g.key[c].Set()
				}
			}
			games = append(games, &w)
		}
	}
	return games
}

// offer makes c a parent.
func (g *game) offer(t *tally, c engine.Card) {
	t.give(g.childKey[c])
	g.flood(t, c)
}

// flood gives the children of c plenty of parents, if they are exempt.
func (g *game) flood(t *tally, c engine.Card) {
	if key := g.childKey[c]; g.exempt.Has(key) && t.spare[key] < plenty/2 {
		t.spare[key], t.open = t.spare[key]+plenty, t.open|key.Set()
	}
}

// harmless reports whether a step gives nothing up: its card has plenty of
// parents, and becomes loose, or goes home leaving plenty for its children.
func (g *game) harmless(t *tally, s step) bool {
	return (g.exempt & t.open).Has(g.key[s.card]) && (!s.home || g.exempt.Has(g.childKey[s.card]) || s.card.Rank() == engine.Ace)
}

// movable returns the cards that have plenty of parents.
func (g *game) movable(t *tally) (cards engine.CardSet) {
	keys := g.exempt & t.open
	if keys == 0 {
		return 0
	}
	// A key is a card, which shares it with all that share its parents.
	return g.root.Children(g.root.Parents(keys))
}
