package proof

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// maxTries bounds how many assignments of twin cards to foundations are tried.
// A position that needs more is not proved lost.
const maxTries = 256

// A Position says where the cards lie. Piles and Waste run from the bottom up,
// and Stock from the next card.
type Position struct {
	Piles        [engine.MaxPiles][]engine.Card
	Waste, Stock []engine.Card
	Redeals      int
	Home         engine.Copies
	// Free holds the cards that are taken to be in reach already.
	Free engine.Copies

	// Retries counts the plays after the first that [Position.Dead] has made.
	Retries int
}

// Dead reports whether p is proved lost under the rules of the given view.
func (p *Position) Dead(rules *engine.View) bool {
	p.Retries = -1
	return p.dead(rules, &[engine.CardLimit]spot{})
}

// A spot tells the copies of a card apart by where they lie. Zero is no spot.
type spot uint16

func spotOf(place, index int) spot { return spot((place+1)<<8 | index) }

// dead tries every way to choose which copy of a card goes home first, where
// first has not chosen. A choice matters only if it held a card back.
func (p *Position) dead(rules *engine.View, first *[engine.CardLimit]spot) bool {
	if p.Retries++; p.Retries >= maxTries {
		return false
	}
	d := relaxation{Position: p, rules: rules, first: *first}
	if d.clears() {
		return false
	}
	choice := *first
	for c := range d.contested.All() {
		if first[c] == 0 {
			if choice[c] = d.rival[c]; !p.dead(rules, &choice) {
				return false
			}
			choice[c] = d.first[c]
		}
	}
	return true
}

// A relaxation is one play of the easier game.
type relaxation struct {
	*Position
	rules *engine.View

	height  [engine.MaxPiles]int
	left    uint16         // the piles that still hold cards
	reached engine.Copies  // the cards that are home or have been on top
	movable engine.CardSet // the cards that have somewhere to go in the tableau

	first     [engine.CardLimit]spot // the copy that goes home first
	contested engine.CardSet         // the cards of which the other copy had to wait
	rival     [engine.CardLimit]spot // that other copy
}

// clears reports whether every card can be dug out.
func (d *relaxation) clears() bool {
	d.reached = d.Home.Plus(d.Free)
	d.movable = d.rules.Children(d.Free[0])
	for i, pile := range d.Piles[:d.rules.NumPiles()] {
		d.left |= 1 << i
		d.uncover(i, len(pile))
	}
	if d.digPiles(); len(d.Waste)+len(d.Stock) == 0 {
		return d.left == 0
	}

	// The waste is talon[:waste] and the stock talon[next:end]; each entry is a
	// card with its first index, which is its spot. A draw waits until nothing
	// else can be done.
	var talon [engine.MaxCards]struct {
		card  engine.Card
		index uint8
	}
	end := 0
	for _, cards := range [...][]engine.Card{d.Waste, d.Stock} {
		for _, c := range cards {
			talon[end].card, talon[end].index = c, uint8(end)
			end++
		}
	}
	for waste, next, redeals := len(d.Waste), len(d.Waste), d.Redeals; ; {
		for ; waste > 0; waste-- {
			top := talon[waste-1]
			if top.card == engine.FaceDown { // it is among the free cards
				continue
			}
			if !d.leaves(top.card, spotOf(int(engine.Waste), int(top.index))) {
				break
			}
			d.expose(top.card)
			d.digPiles()
		}
		switch {
		case next < end:
			talon[waste] = talon[next]
			waste, next = waste+1, next+1
		case redeals > 0 && waste > 0 && (waste < end || redeals == d.Redeals): // a whole pass that takes nothing would only repeat
			waste, next, end, redeals = 0, 0, waste, redeals-1
		default:
			return waste == 0 && d.left == 0
		}
	}
}

// digPiles takes cards off the piles until none can leave.
func (d *relaxation) digPiles() {
	for progress := true; progress; {
		progress = false
		// Only a copy that still waits at the end was held back.
		contested := d.contested
		for left := d.left; left != 0; left &= left - 1 {
			i := bits.TrailingZeros16(left)
			for pile, h := d.Piles[i], d.height[i]; h > 0; h-- {
				carried := h > 1 && d.rules.RunMoves() && d.rules.Fits(pile[h-1], pile[h-2])
				if !carried && !d.leaves(pile[h-1], spotOf(i, h)) {
					break
				}
				d.uncover(i, h-1)
				progress = true
			}
		}
		if progress {
			d.contested = contested
		}
	}
}

// uncover cuts a pile to height.
func (d *relaxation) uncover(pile, height int) {
	if d.height[pile] = height; height > 0 {
		d.expose(d.Piles[pile][height-1])
		return
	}
	d.left &^= 1 << pile
	d.movable |= d.rules.Fillers()
}

func (d *relaxation) expose(c engine.Card) {
	d.reached.Add(c)
	d.movable |= d.rules.Children(c.Set())
}

// leaves reports whether the copy of c at the spot can move, and if it can only
// be the first of the two to go home, makes it so.
func (d *relaxation) leaves(c engine.Card, at spot) bool {
	if (d.movable | d.reached[1].Reach()).Has(c) {
		return true
	}
	if !(d.reached[0].Reach() &^ d.Home[0]).Has(c) {
		return false
	}
	if d.first[c] == 0 {
		d.first[c] = at
	}
	if d.first[c] != at {
		d.contested, d.rival[c] = d.contested|c.Set(), at
	}
	return d.first[c] == at
}
