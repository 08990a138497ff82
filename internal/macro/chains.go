package macro

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// chains is what a tally must also remember to be exact where single cards build
// on any suit and spaces stay empty.
//
// A rank is open if a card of it is on top of a pile. A loose card is mobile if
// the rank above it is open and it is uncovered or under a mobile card. Reversible
// moves can put the mobile cards in any arrangement, and can move no others. The
// other loose cards are frozen: they lie in a chain on a pile's top fixed card.
//
// A choice that closes a rank freezes cards as the player has arranged them. With the bottom
// card first, and the loose cards after the bar:
//
//	before              the 7♦ goes to the 8♣, the last 8 on top
//	K♦ 8♥ | 7♠          K♦ 8♥ | 7♠    frozen: it has no other parent to go to
//	2♠ 8♣ |             2♠ 8♣ | 7♦    frozen too
//	Q♥ 7♦ |             Q♥    |
//
// Which piles the cards freeze on is part of the choice. Which of a rank's cards lies in which
// chain is not: a player could have moved the 7♠ to the 8♣ first, and so had the two 7s the other
// way round. A tally keeps both ways until one of them goes home. For that, each rank has the set
// of the [assignment]s of suits to its frozen cards that are still possible.
type chains struct {
	frozen [engine.MaxPiles]uint8 // the length of each pile's chain
	// By rank:
	mobile [engine.King + 2]uint8
	slots  [engine.King + 1]uint16 // the piles whose chain has a card of it
	suits  [engine.King + 1]suitsID
}

// topsOfRank returns the number of piles whose top card is of the rank.
func (t *tally) topsOfRank(rank int) int8 { return t.spare[rank-1] }

// slot returns the place of a pile among those that have a frozen card of the rank.
func (c *chains) slot(pile, rank int) uint8 {
	earlier := uint16(1)<<pile - 1
	return uint8(bits.OnesCount16(c.slots[rank] & earlier))
}

// stayingRank returns the rank of the top card of a pile that is not mobile.
func (tree *Tree) stayingRank(t *tally, pile int) int {
	return tree.root.Pile(pile)[t.fixed[pile]-1].Rank() - int(t.frozen[pile])
}

// A loggedEdit is an edit as [Tree.arrange] needs it.
type loggedEdit struct {
	edit
	rank   int
	before *suitSet
	pile   int // where the player must arrange the card, or -1
}

func (tree *Tree) edit(t *tally, rank int, e edit, arrangeOn int) {
	if tree.log != nil {
		*tree.log = append(*tree.log, loggedEdit{e, rank, tree.suits.at(t.suits[rank]), arrangeOn})
	}
	t.suits[rank] = tree.suits.apply(t.suits[rank], e)
	if e.kind == arrive || e.kind == thaw {
		t.mobile[rank]++
	} else if e.kind != fixSuit {
		t.mobile[rank]--
	}
}

// lengthen adds a mobile card of the rank to a pile's chain.
func (tree *Tree) lengthen(t *tally, pile, rank, arrangeOn int) {
	tree.edit(t, rank, edit{kind: freeze, slot: t.slot(pile, rank)}, arrangeOn)
	t.slots[rank] |= 1 << pile
	t.frozen[pile]++
}

// release makes the card of the rank at the end of a pile's chain mobile.
func (tree *Tree) release(t *tally, pile, rank int) {
	tree.edit(t, rank, edit{kind: thaw, slot: t.slot(pile, rank)}, -1)
	t.slots[rank] &^= 1 << pile
	t.frozen[pile]--
}

// chain makes a chain of the cards that are found lying in sequence on a pile.
func (tree *Tree) chain(t *tally, pile int, cards []engine.Card) {
	for _, c := range cards {
		tree.edit(t, c.Rank(), edit{kind: arrive, suit: c.Suit()}, -1)
		tree.lengthen(t, pile, c.Rank(), -1)
		tree.edit(t, c.Rank(), edit{fixSuit, t.slot(pile, c.Rank()), c.Suit()}, -1)
	}
}

// thaw releases every frozen card that has become mobile.
func (tree *Tree) thaw(t *tally) {
	for pile := range tree.root.NumPiles() {
		for t.frozen[pile] > 0 && t.topsOfRank(tree.stayingRank(t, pile)+1) > 0 {
			tree.release(t, pile, tree.stayingRank(t, pile))
		}
	}
}

// chainChoices appends the choices of cards to dst.
func (tree *Tree) chainChoices(dst []Choice, t *tally) []Choice {
	var staying [engine.King + 2]uint16 // the piles, by their stayingRank
	for i := range tree.root.NumPiles() {
		if t.fixed[i] > 0 {
			staying[tree.stayingRank(t, i)] |= 1 << i
		}
	}
	// add appends a choice once for each way in which it can freeze cards.
	add := func(choice Choice, reopens bool) {
		closed := choice.closes()
		if reopens || t.topsOfRank(closed) > 1 || choice.home && t.mobile[closed-1] == 0 {
			dst = append(dst, choice)
			return
		}
		// The mobile cards of the closed rank lie under a frozen card now, so they freeze too.
		hanging := t.mobile[closed]
		choice.freezeOn = staying[closed]
		if choice.from == anyLoose {
			hanging--
		} else if choice.from.IsPile() {
			choice.freezeOn &^= 1 << choice.from
		}
		dst = t.spread(dst, choice, &staying, closed+1, hanging)
	}

	needed := tree.needed(t)
	for i := range tree.root.NumPiles() {
		cards := tree.fixedCards(t, i)
		if len(cards) == 0 || t.frozen[i] > 0 {
			continue
		}
		c := cards[len(cards)-1]
		if needed.Has(c) {
			add(Choice{from: engine.Place(i), card: c, home: true}, len(cards) > 1 && cards[len(cards)-2].Rank() == c.Rank())
		}
		if t.topsOfRank(c.Rank()+1) > 0 {
			add(Choice{from: engine.Place(i), card: c}, false)
		}
	}
	for c := range (needed & t.loose[0]).All() {
		set := tree.suits.at(t.suits[c.Rank()])
		if set.mobile>>c.Suit()&1 != 0 {
			add(Choice{from: anyLoose, card: c, home: true}, false)
		}
		for piles := t.slots[c.Rank()] & staying[c.Rank()]; piles != 0; piles &= piles - 1 {
			if i := bits.TrailingZeros16(piles); set.inSlot[t.slot(i, c.Rank())]>>c.Suit()&1 != 0 {
				add(Choice{from: engine.Place(i), card: c, home: true}, false)
			}
		}
	}
	if t.waste > 0 {
		c := t.talon[t.waste-1]
		if needed.Has(c) {
			dst = append(dst, Choice{from: engine.Waste, card: c, home: true})
		}
		if t.topsOfRank(c.Rank()+1) > 0 {
			add(Choice{from: engine.Waste, card: c}, false)
		}
	}
	return dst
}

// closes returns the rank of which a choice uses up a top card.
func (choice Choice) closes() int {
	if choice.home {
		return choice.card.Rank()
	}
	return choice.card.Rank() + 1
}

// spread appends a choice once for each set of piles on which so many hanging cards, of the rank
// below this one, can freeze. Each needs a parent: the top card that stays on a pile, or a mobile
// card, which then hangs from the next rank in turn.
func (c *chains) spread(dst []Choice, choice Choice, staying *[engine.King + 2]uint16, rank int, hanging uint8) []Choice {
	if hanging == 0 {
		return append(dst, choice)
	}
	// This counts down through every subset of the piles, the empty one last.
	for piles := staying[rank]; ; piles = (piles - 1) & staying[rank] {
		if n := uint8(bits.OnesCount16(piles)); n <= hanging && hanging-n <= c.mobile[rank] {
			with := choice
			with.freezeOn |= piles
			dst = c.spread(dst, with, staying, rank+1, hanging-n)
		}
		if piles == 0 {
			return dst
		}
	}
}

// doChained plays a card's Choice.
func (tree *Tree) doChained(t *tally, choice Choice) {
	rank, suit, pile := choice.card.Rank(), choice.card.Suit(), int(choice.from)
	if choice.from.IsPile() && t.frozen[pile] > 0 {
		tree.edit(t, rank, edit{fixSuit, t.slot(pile, rank), suit}, -1)
		tree.release(t, pile, rank)
		choice.from = anyLoose
	}
	var beneath []engine.Card
	if choice.from.IsPile() {
		beneath = tree.fixedCards(t, pile)[:t.fixed[pile]-1]
	}
	if choice.from == anyLoose {
		tree.edit(t, rank, edit{kind: depart, suit: suit}, -1)
	} else if !choice.home {
		tree.edit(t, rank, edit{kind: arrive, suit: suit}, -1)
	}
	tree.doCard(t, choice)

	// The chains grow from the highest rank down, as the player must build them.
	var from [engine.King + 1]uint16
	for piles := choice.freezeOn; piles != 0; piles &= piles - 1 {
		pile := bits.TrailingZeros16(piles)
		from[tree.stayingRank(t, pile)] |= 1 << pile
	}
	for r, growing := engine.King, uint16(0); choice.freezeOn != 0 && r >= choice.closes(); r-- {
		growing |= from[r]
		for piles := growing; piles != 0; piles &= piles - 1 {
			tree.lengthen(t, bits.TrailingZeros16(piles), r-1, bits.TrailingZeros16(piles))
		}
	}
	if beneath != nil {
		tree.chain(t, pile, beneath[t.fixed[pile]:])
	}
	tree.thaw(t)
}
