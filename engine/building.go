package engine

// A view also answers for the rules of building, on single cards and on whole sets. A card
// is a parent of the cards that may lie on it in the tableau, and they are its children.

// RunMoves reports whether the rules let a run move as one.
func (v *View) RunMoves() bool { return v.runMoves }

// Fills reports whether the rules let c move to an empty pile.
func (v *View) Fills(c Card) bool { return v.fills.Has(c) }

// Fillers returns the cards that may move to an empty pile: all of the game's, its Kings, or none.
func (v *View) Fillers() CardSet { return v.fills }

// FillsAny reports whether every card may move to an empty pile.
func (v *View) FillsAny() bool { return v.fills == v.suits }

// Fits reports whether the rules let child lie on parent in the tableau.
func (v *View) Fits(child, parent Card) bool { return v.Key(child) == v.ChildKey(parent) }

// Children returns the game's cards that fit on at least one of parents.
func (v *View) Children(parents CardSet) CardSet { return v.spread(parents) >> 1 & v.suits }

// Parents returns the game's cards that at least one of children fits on.
func (v *View) Parents(children CardSet) CardSet { return v.spread(children) << 1 & v.suits }

// spread replaces each card by those of its rank in the suits that it builds with.
func (v *View) spread(s CardSet) CardSet {
	if v.keyMask == rankAndSuit {
		return s
	}
	s |= s<<(2*suitBits) | s>>(2*suitBits)
	other := s<<suitBits | s>>(3*suitBits)
	if v.keyFlip != 0 {
		return other
	}
	return s | other
}

// Key returns a number below [CardLimit] that c shares with exactly the cards that fit
// on the same parents. It is the lowest such card of a full pack: 7♣ for both black
// sevens where colours alternate, and for all four where any suit will do. So a table
// by key is indexed by cards, and a set of keys is a [CardSet].
func (v *View) Key(c Card) Card { return c & v.keyMask % CardLimit }

// ChildKey returns the [View.Key] of the cards that fit on parent.
func (v *View) ChildKey(parent Card) Card { return v.Key((parent - 1) ^ v.keyFlip) }

// Keys returns the set of the cards' keys.
func (v *View) Keys(cards CardSet) CardSet {
	switch v.keyMask {
	case rankAlone:
		return CardSet(cards.Ranks())
	case rankAndColour:
		return (cards | cards>>(2*suitBits)) & (1<<(2*suitBits) - 1)
	}
	return cards
}

// WithKeys returns the cards, of all four suits, that have one of the keys.
func (v *View) WithKeys(keys CardSet) CardSet {
	switch v.keyMask {
	case rankAlone:
		return keys * belowAces
	case rankAndColour:
		return keys | keys<<(2*suitBits)
	}
	return keys
}

// Safe returns those of the remaining cards, the ones not yet home, that it never hurts
// to send there: every copy that remains can go at once, and so can every card that could
// be built on them.
func (v *View) Safe(remaining CardSet) CardSet {
	safe := remaining &^ (remaining << 1)
	for {
		wanted := safe & v.Parents(remaining&^safe)
		if wanted == 0 {
			return safe
		}
		safe &^= wanted
	}
}
