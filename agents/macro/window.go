package macro

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
)

// plenty is more spare parents than the cards of one key can use.
const plenty = 64

// Relaxed returns a tree of the same root that lists a choice wherever the counts of
// parents and spaces allow one, even if no moves can play it. It has a win wherever the
// real game does, so it serves to prove losses. A complete tree is its own relaxation.
func (g *Tree) Relaxed() *Tree {
	if !g.concrete {
		return g
	}
	return &Tree{root: g.root, start: g.start, key: g.key, childKey: g.childKey, fillKeys: g.fillKeys, suits: g.suits}
}

// Window returns a tree that is easier than the relaxed one, for it counts parents only
// for the cards whose ranks are in ranks, rank r in bit r. Any other card is exempt, as in
// the deadlock test: once one of its parents has been on top, it has plenty. So little
// choice is left that a shortage of parents in a window is soon proved.
func (g *Tree) Window(ranks uint16) *Tree {
	w := &Tree{root: g.root, key: g.key, childKey: g.childKey, fillKeys: g.fillKeys, rootHome: g.root.HomeCopies()}
	for c := range g.root.Cards().All() {
		if ranks>>c.Rank()&1 == 0 {
			w.exempt |= g.key[c].Set()
		}
	}
	w.start = w.tallyOf(&w.root)
	return w
}

// Project sets next to the position of the window g that stands for p. That is a position of
// the tree that g was made from, or of a window that counts more ranks. If next is lost, so is p.
func (g *Tree) Project(next, p *Position) {
	*next = Position{tally: p.tally}
	t := &next.tally
	// The cards that have been on top since the root.
	shown := g.looseOrTop(t) | t.home[0]&^g.rootHome[0] | t.home[1]&^g.rootHome[1]
	for c := range (shown & g.root.Parents(g.exempt)).All() {
		g.flood(t, c)
	}
	g.playHarmless(t)
}

// Dead applies the deadlock test to p, with the root's unseen cards taken to be in reach.
func (g *Tree) Dead(p *Position) bool {
	d := deadlock.Position{
		Waste: p.Waste(), Stock: p.KnownStock(), Redeals: p.RedealsLeft(),
		Home: p.home, Free: p.loose.Plus(g.root.UnseenCopies()), Movable: g.movable(&p.tally),
	}
	for i := range g.root.NumPiles() {
		d.Piles[i] = g.Fixed(p, i)
	}
	return d.Dead(&g.root)
}

// offer makes c a parent.
func (g *Tree) offer(t *tally, c engine.Card) {
	t.give(g.childKey[c])
	g.flood(t, c)
}

// flood gives the children of c plenty of parents, if they are exempt.
func (g *Tree) flood(t *tally, c engine.Card) {
	if key := g.childKey[c]; g.exempt.Has(key) && t.spare[key] < plenty/2 {
		t.spare[key], t.open = t.spare[key]+plenty, t.open|key.Set()
	}
}

// harmless reports whether a choice of a window gives nothing up. A card may become loose if
// it has plenty of parents. It may go home if its children have plenty and its twin loses
// nothing by it: the twin has plenty, or the parent that the card leaves, or a foundation of its own.
func (g *Tree) harmless(t *tally, s Choice) bool {
	plentiful := (g.exempt & t.open).Has(g.key[s.card])
	if !s.home || g.exempt == 0 {
		return plentiful
	}
	return (g.exempt.Has(g.childKey[s.card]) || s.card.Rank() == engine.Ace) &&
		(plentiful || s.from == anyLoose || t.home[g.root.Decks()-1].Reach().Has(s.card))
}

// playHarmless plays harmless choices and draws until there is none.
func (g *Tree) playHarmless(t *tally) {
	for g.clearTableau(t); !t.blind(); {
		if t.waste > 0 {
			s := Choice{from: engine.Waste, card: t.talon[t.waste-1]}
			if s.home = !g.harmless(t, s) && g.needed(t).Has(s.card); g.harmless(t, s) {
				g.doCard(t, s)
				g.clearTableau(t)
				continue
			}
		}
		if t.waste == t.end || !g.wasteIsStuck(t) {
			return
		}
		t.waste++
	}
}

// wasteIsStuck reports whether no card can leave the waste before the next draw, which may
// then as well come first: it is empty, or has on top a King that waits for a card of the talon.
func (g *Tree) wasteIsStuck(t *tally) bool {
	if t.waste == 0 {
		return true
	}
	top := t.talon[t.waste-1]
	if top.Rank() != engine.King || g.fillKeys != 0 {
		return false
	}
	var talon engine.Copies
	for _, c := range t.talon[:t.end] {
		talon.Add(c)
	}
	missing := talon[g.root.Decks()-1]
	if t.home[0].Has(top) { // the second King needs both copies
		missing = talon[0]
	}
	return !(g.root.Cards() &^ missing).Reach().Has(top)
}

// clearTableau plays the harmless choices of the tableau until there is none.
func (g *Tree) clearTableau(t *tally) {
	for again := true; again; {
		again = false
		for i := range g.root.NumPiles() {
			for pile := g.root.Pile(i); t.fixed[i] > 0; again = true {
				s := Choice{from: engine.Place(i), card: pile[t.fixed[i]-1]}
				if !g.harmless(t, s) {
					break
				}
				g.doCard(t, s)
			}
		}
		for c := range (g.needed(t) & t.loose[0]).All() {
			if s := (Choice{from: anyLoose, card: c, home: true}); g.harmless(t, s) && t.open.Has(g.childKey[c]) {
				g.doCard(t, s)
				again = true
			}
		}
	}
}

// movable returns the cards that have plenty of parents.
func (g *Tree) movable(t *tally) engine.CardSet { return g.root.WithKeys(g.exempt & t.open) }
