// Package deadlock proves positions lost without a search.
//
// It plays an easier game, in which a card that has once been on top stays a free
// parent for ever, for any number of children, and can go home from wherever it
// is. No move in that game does harm, so it is played greedily, and a card that
// is never dug out there is never dug out under the real rules. The King deadlock
// is the common case. Package internal/proof has the argument.
//
// A later release may prove more positions lost. The "screened" deals do not
// change with it.
package deadlock

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/proof"
)

// Dead reports whether v is proved lost, whatever the order of the unseen cards.
// False says nothing. It allocates nothing.
func Dead(v *engine.View) bool {
	p := proof.Position{Waste: v.Waste(), Stock: v.KnownStock(), Redeals: v.RedealsLeft(), Home: v.HomeCopies(), Free: v.UnseenCopies()}
	for i := range v.NumPiles() {
		p.Piles[i] = v.Pile(i)
	}
	return p.Dead(v)
}
