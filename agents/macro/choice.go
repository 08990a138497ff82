package macro

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
)

// A Choice is a macro move. It sends a card home, makes one loose, draws or redeals.
type Choice struct {
	from engine.Place // a pile, for its top fixed card; the waste; the stock; or anyLoose
	card engine.Card
	home bool
	// carriers holds the piles whose chains the choice lengthens.
	carriers uint16
	// parent, unless it is 0, is 1 + the pile that the card is to go to.
	parent uint8
}

const anyLoose = engine.Stock + 1

// Card returns the card that the choice plays, or [engine.NoCard] for a draw or a redeal.
func (s Choice) Card() engine.Card { return s.card }

// Home reports whether the choice's card goes to a foundation.
func (s Choice) Home() bool { return s.home }

// Commits reports whether the choice can change what [Tree.Dead] says. In the deadlock
// test's easier game, making a card loose gives nothing up.
func (s Choice) Commits() bool { return s.home || s.from == engine.Stock }

// Candidates appends the choices in p to dst without playing them, so in a tree that is not
// complete [Tree.Play] may fail at some. A draw or a redeal comes last. If safe cards can go
// home, it lists only the ways to send the lowest of them.
func (g *Tree) Candidates(dst []Choice, p *Position) []Choice {
	if p.blind() {
		return dst
	}
	start := len(dst)
	dst, forced := g.moveChoices(dst, &p.tally)
	if g.concrete && g.suits == nil && !g.Complete() {
		dst = withParents(dst, start, p.view)
	}
	if !forced && p.canTurn() {
		dst = append(dst, Choice{from: engine.Stock})
	}
	return dst
}

// withParents lists the choices from start on once for each parent that their card can go to.
// Where runs are carried through spaces, the card may never get to the other.
func withParents(choices []Choice, start int, v *engine.View) []Choice {
	for i, s := range choices[start:] {
		piles := v.ParentPiles(s.card)
		if s.home || bits.OnesCount16(piles) < 2 {
			continue
		}
		choices[start+i].parent = 1 + uint8(bits.TrailingZeros16(piles))
		for piles &= piles - 1; piles != 0; piles &= piles - 1 {
			s.parent = 1 + uint8(bits.TrailingZeros16(piles))
			choices = append(choices, s)
		}
	}
	return choices
}

// moveChoices appends the choices of cards, or only those that are forced.
func (g *Tree) moveChoices(dst []Choice, t *tally) (_ []Choice, forced bool) {
	start := len(dst)
	if g.suits != nil {
		dst = g.chainChoices(dst, t)
	} else {
		dst = g.cardChoices(dst, t)
	}
	lowest, safe := engine.NoCard, g.root.Safe(g.remaining(t))
	for _, s := range dst[start:] {
		if g.harmless(t, s) {
			return append(dst[:start], s), true
		}
		if s.home && safe.Has(s.card) && (lowest == engine.NoCard || s.card.Rank() < lowest.Rank()) {
			lowest = s.card
		}
	}
	if lowest == engine.NoCard {
		return dst, false
	}
	kept := slices.DeleteFunc(dst[start:], func(s Choice) bool { return !s.home || s.card != lowest })
	return dst[:start+len(kept)], true
}

// advance plays a choice, and then sends safe cards home while there is but one way to.
// Unless visit is nil, it is shown each of these before it is played.
func (g *Tree) advance(t *tally, s Choice, visit func(before *tally, s Choice)) {
	for {
		if visit != nil {
			visit(t, s)
		}
		if g.do(t, s); g.exempt != 0 {
			g.playHarmless(t)
		}
		if t.blind() || !g.showsSafeCard(t) {
			return
		}
		var forced bool
		if g.forced, forced = g.moveChoices(g.forced[:0], t); !forced || len(g.forced) > 1 {
			return
		}
		s = g.forced[0]
	}
}

// showsSafeCard reports whether a safe card is loose or on top, which is quicker to find
// than the choices.
func (g *Tree) showsSafeCard(t *tally) bool {
	safe := g.root.Safe(g.remaining(t))
	if safe == 0 {
		return false
	}
	shown := g.looseOrTop(t)
	if t.waste > 0 {
		shown |= t.talon[t.waste-1].Set()
	}
	return safe&shown != 0
}

// cardChoices appends the choices of cards to dst.
func (g *Tree) cardChoices(dst []Choice, t *tally) []Choice {
	needed := g.needed(t)
	for i := range g.root.NumPiles() {
		if t.fixed[i] == 0 {
			continue
		}
		c := g.root.Pile(i)[t.fixed[i]-1]
		// To lift a card is to do without it as a parent.
		lift, place := g.childKey[c].Set(), g.key[c].Set()
		if needed.Has(c) && g.hasRoom(t, lift) {
			dst = append(dst, Choice{from: engine.Place(i), card: c, home: true})
		}
		if !g.root.RunMoves() && !g.exempt.Has(g.key[c]) {
			place |= lift
		}
		if g.hasRoom(t, place) {
			dst = append(dst, Choice{from: engine.Place(i), card: c})
		}
	}
	for c := range (needed & t.loose[0]).All() {
		if g.hasRoom(t, g.childKey[c].Set()) {
			dst = append(dst, Choice{from: anyLoose, card: c, home: true})
		}
	}
	if t.waste > 0 {
		c := t.talon[t.waste-1]
		if needed.Has(c) {
			dst = append(dst, Choice{from: engine.Waste, card: c, home: true})
		}
		if g.hasRoom(t, g.key[c].Set()) {
			dst = append(dst, Choice{from: engine.Waste, card: c})
		}
	}
	return dst
}

// canTurn reports whether a draw or a redeal is legal.
func (t *tally) canTurn() bool {
	return t.waste < t.end || t.hidden > 0 || t.redeals > 0 && t.waste > 0
}

// do plays a choice alone.
func (g *Tree) do(t *tally, s Choice) {
	switch {
	case s.from == engine.Stock && t.waste < t.end:
		t.waste++
	case s.from == engine.Stock && t.hidden > 0:
		t.talon[t.waste] = engine.FaceDown
		t.waste, t.end, t.hidden = t.waste+1, t.end+1, t.hidden-1
	case s.from == engine.Stock:
		t.waste, t.redeals = 0, t.redeals-1
	case g.suits != nil:
		g.doChained(t, s)
	default:
		g.doCard(t, s)
	}
}

// doCard plays a card's Choice, but for its effect on the chains.
func (g *Tree) doCard(t *tally, s Choice) {
	switch s.from {
	case engine.Waste:
		copy(t.talon[t.waste-1:], t.talon[t.waste:t.end])
		t.waste, t.end = t.waste-1, t.end-1
		g.flood(t, s.card) // even if it goes home, so that the way there makes no difference
	case anyLoose:
		t.take(g.childKey[s.card])
		t.give(g.key[s.card])
		t.loose.Remove(s.card)
	default:
		t.take(g.childKey[s.card])
		cards := g.fixedCards(t, int(s.from))
		g.uncover(t, int(s.from), cards[:len(cards)-1])
	}
	if s.home {
		t.home.Add(s.card)
		return
	}
	t.take(g.key[s.card])
	g.offer(t, s.card)
	t.loose.Add(s.card)
}
