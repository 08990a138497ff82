package grouped

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// The ground is what the rules and the fixed cards say by themselves. Fixed cards only ever leave the top of
// their piles, so it lasts for a whole game, and each card keeps its index.
//
// Little else would last even from one choice to the next: a new parent changes costs, costs change roles and
// efforts, and those are in most groups.
type ground struct {
	rules building
	// By pile, the index of its bottom card and that after its last. The index before a bottom card has no card.
	bottom, limit [engine.MaxPiles]uint8
	size          uint8 // the index after all of them

	// The rest is by index.
	key, site     [256]uint8          // see [beneath] and [linked] for the last
	set           [256]engine.CardSet // the card
	unlinked      [256]engine.CardSet // the card, unless it lies on a parent
	heads         [256]uint8          // the cards up to it that lie on no parent
	king          [256]uint8          // the highest King up to it, or else the bottom card
	asCard, asTop [256]feature.Quad   // the terms of its own features, and of its pile's when it is on top
	asStart       [256]uint16         // its feature if it were the first of its pile to leave in wave 0
	// overBoth is the cover of a card that lies above both copies of a lower one, and 0 for others. The
	// rest of its cover turns on the roles of the cards in pairs.
	overBoth [128]feature.Cover
	pairs    []pair
}

// A pair is a card, and a lower one of its suit beneath it.
type pair struct{ over, under uint8 }

// The site of a card in a pile or the waste is twice the number of cards beneath it, plus one if it is linked: in a
// pile, if it lies on a parent, and in the waste, if it lies on a child.
func beneath(site uint8) uint8 { return site / 2 }
func linked(site uint8) int    { return int(site % 2) }

// stands reports whether the ground is that of the position, and sets the top of each pile.
func (s *analysis) stands() bool {
	for i := range s.root.NumPiles() {
		pile, from := s.tree.Fixed(s.p, i), s.bottom[i]
		if from == 0 || len(pile) > int(s.limit[i]-from) || string(pile) != string(s.Card[from:][:len(pile)]) {
			return false
		}
		s.top[i] = from + uint8(len(pile)) - 1
	}
	return s.rules.fits(s.root)
}

// lay works out the ground of the tree's root, which is also that of all its positions.
func (s *analysis) lay() {
	if !s.rules.fits(s.root) {
		s.rules.set(s.root)
	}
	s.bottom, s.pairs, s.size = [engine.MaxPiles]uint8{}, s.pairs[:0], 0
	for i := range s.root.NumPiles() {
		s.Card[s.size], s.set[s.size], s.heads[s.size], s.bottom[i] = engine.NoCard, 0, 0, s.size+1
		s.layPile(s.tree.FixedAtRoot(i))
		s.limit[i], s.top[i] = s.size, s.bottom[i]+uint8(len(s.tree.Fixed(s.p, i)))-1
	}
}

func (s *analysis) layPile(cards []engine.Card) {
	var under feature.Copies
	from := s.size + 1
	king, lowest, blockers := from, engine.King, 0
	for j, c := range cards {
		i, rank := from+uint8(j), c.Rank()
		link := s.rules.key[c] == s.rules.child[s.Card[i-1]] && j > 0
		if rank == engine.King {
			king = i
		}
		blockers, lowest = blockers+bit.Of(rank > lowest), min(lowest, rank)
		s.Card[i], s.key[i], s.site[i], s.king[i] = c, uint8(s.rules.key[c]), uint8(2*j+bit.Of(link)), king
		s.set[i], s.unlinked[i], s.heads[i] = c.Set(), bit.If(!link, c.Set()), s.heads[i-1]+uint8(bit.Of(!link))
		s.asCard[i], s.asStart[i] = fixedTerms.site[s.site[i]], uint16(waveStart.At3(rank-1, 0, feature.Clip(j, upToThree)))
		s.asTop[i] = pileQuad(rank, s.Card[i-1].Rank(), cards[0].Rank(), j, blockers)
		s.overBoth[i%128] = bit.If(under.Second&c.Below() != 0, feature.OverAll)
		for k := from; under.First&c.Below() != 0 && k < i; k++ {
			if c.Below().Has(s.Card[k]) {
				s.pairs = append(s.pairs, pair{i, k})
			}
		}
		under = under.Add(c.Set())
	}
	s.size = from + uint8(len(cards))
}
