package features

import (
	"github.com/patience/patience/engine"
)

const (
	depths    = 6
	urgencies = 6
)

var (
	depthGrade   = grades(1, 2, 3, 4, 6)
	urgencyGrade = grades(1, 2, 3, 5, 8)
	coverGrade   = grades(1, 2, 3, 4, 6)
	countGrade   = grades(1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 20, 23, 26, 30, 34, 38, 43, 48, 54, 60, 68, 78)
)

const (
	covers     = 6
	cardCounts = 24
)

// piles adds a group for each pile.
func (s *survey) piles(out list) list {
	out, kind := out.begin()
	for i := range s.rules.NumPiles() {
		var start int
		out, start = out.begin()
		cover := int(coverGrade[s.covering[i]])
		if pile := s.cards[s.bottom[i]:s.bottom[i+1]]; len(pile) == 0 {
			out = out.add(pileCover.at2(cover, 0))
		} else {
			if out = s.pile(out, pile, cover); s.dug {
				out = s.dugPile(out, i, pile, cover)
			}
		}
		out.end(kind, start)
	}
	return out
}

func (s *survey) pile(out list, pile []standing, cover int) list {
	var under below
	beneath := &standing{}
	urgent, lowestRank, blockers := uint8(distances), engine.King, 0
	for j := range pile {
		c := &pile[j]
		rank, depth, reach := c.card.Rank()-1, int(depthGrade[uint8(len(pile)-1-j)]), s.reach(c)
		out = out.add(fixedRank.at3(rank, depth, reach))
		out = out.add(fixedRole.at4(int(c.role), int(c.distance), depth, nearness[reach%8]))
		blocks, linked := under.blocks(c.card), beneath.childKey == c.key
		out = out.add(fixedBlocks.at4(blocks, int(c.effort), int(c.role), flag(linked)))
		out = out.add(fixedUrgent.at3(rank, int(urgencyGrade[urgent]), min(j>>1, 2)))
		if s.foreseen && !linked {
			out = out.add(fixedFate.at4(s.phase, int(c.fate), blocks, reach))
			s.stuck += flag(c.fate == stays)
		}
		if j == len(pile)-1 {
			out = out.add(pileTop.at3(rank, beneath.card.Rank(), flag(reach == parentReady)))
			out = out.add(pileCover.at2(cover, rank+1))
		}
		blockers, lowestRank = blockers+flag(rank > lowestRank), min(lowestRank, rank)
		under, urgent, beneath = under.add(c), min(urgent, c.urgency()), c
	}
	out = out.add(pileBottom.at2(pile[0].card.Rank()-1, min(len(pile), 10)-1))
	return out.add(pileBlocks.at2(cover, min(blockers, 5)))
}

// suits adds a group for each suit.
func (s *survey) suits(out list) list {
	out, kind := out.begin()
	for suit := range engine.Suit(engine.NumSuits) {
		if !s.rules.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			continue
		}
		var start int
		out, start = out.begin()
		high, low := s.heights(suit)
		out = out.add(suitHeights.at2(high, low))
		if s.foreseen {
			out = out.add(suitForecast.at2(s.surfaced[0].Height(suit), s.surfaced[1].Height(suit)))
		}
		for stage := 0; s.dug && stage < stages; stage++ {
			reached := s.waves.surfaced[stage].Height(suit)
			out = out.add(waveSuit.at3(stage, reached, min(reached-high, 5)))
		}
		for rank := low + 1; rank <= engine.King; rank++ {
			for copies := s.copies[engine.NewCard(rank, suit)%engine.CardLimit]; copies != 0; copies >>= 16 {
				c := s.at(int(copies))
				out = out.add(cardPlace.at3(int(c.role), int(c.distance), int(c.place)))
				if s.dug && c.place < inWaste {
					out = s.dugCard(out, c)
				}
				if index := int(copies) % len(s.cards); rank == engine.King && index < s.wasteEnd {
					out = out.add(suitKing.at3(int(c.role), int(c.effort), int(coverGrade[s.beneath(index)])))
				}
			}
		}
		out.end(kind, start)
	}
	return out
}

// beneath returns the number of cards under a card of a pile or the waste.
func (s *survey) beneath(index int) uint8 {
	pile := 0
	for _, bottom := range s.bottom[1 : s.rules.NumPiles()+1] {
		pile += flag(index >= int(bottom))
	}
	return uint8(index) - s.bottom[pile]
}

// keys adds a group for each key, unless a key is a single card, of which its suit's group says enough.
func (s *survey) keys(out list) list {
	out, kind := out.begin()
	if s.rules.Keys(engine.Aces) == engine.Aces {
		return out
	}
	spares, talon := s.p.Spare(), s.phase != stockEmpty || len(s.p.Waste()) > 0
	for keys := s.allKeys(); keys != 0; keys &= keys - 1 {
		var start int
		out, start = out.begin()
		key := keys.First()
		rank, spare := key.Rank()-1, int(spares[key])
		children, parents := s.byKey[key].children, s.byKey[key].parents
		nearChildren, nearParents := children.in(onTop)+children.in(second)+children.in(near), parents.in(second)+parents.in(near)
		out = out.add(keySpare.at4(rank, min(max(spare, -1), 4)+1, min(children.in(isLoose), 4), flag(spares[s.rules.ChildKey(key)] > 0)))
		spare = max(spare, 0)
		out = out.add(keyTop.at4(rank, min(spare, 3), min(children.in(onTop), 3), min(parents.in(second), 2)))
		out = out.add(keyNear.at3(rank, min(nearChildren, 4), min(spare+nearParents, 4)))
		out = out.add(keyTotals.at3(rank, nearChildren+children.in(deep)+children.in(inWasteZone),
			spare+nearParents+parents.in(deep)+parents.in(inWasteZone)))
		if s.dug {
			out = s.dugKey(out, key, spare)
		}
		if talon {
			out = out.add(keyTalon.at4(rank, min(children.in(inWasteZone), 3), min(children.in(toCome), 3), min(parents.in(toCome), 3)))
		}
		out.end(kind, start)
	}
	return out
}
