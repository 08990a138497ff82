package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// talon describes the waste and the known stock.
func (s *survey) talon(out list, cards []standing) list {
	var under below // the cards that lie in the waste for good, or will
	prev := engine.NoCard
	for len(cards) > 0 && cards[0].place < inRedeal {
		c := &cards[0]
		reach := s.reach(c.card, allPiles)
		out = out.add(c.placeFeature())
		out = out.add(talonRank + ((c.card.Rank()-1)*numReaches+reach)*2 + flag(s.v.Fits(prev, c.card)))
		out = out.add(talonBlocks + ((under.blocks(c.card)*efforts+int(c.effort))*numRoles+int(c.role))*3 + int(nearGrade[uint8(reach)]))
		out = s.wasteTop(out, c, reach)
		under, prev, cards = under.add(c), c.card, cards[1:]
	}
	if len(cards) == 0 {
		return out
	}

	f, stranded := s.forecast(), 0
	for i := range cards {
		c := &cards[i]
		reach, fate, kind := s.reach(c.card, allPiles), f.draw(s.v, c.card), flag(c.place >= inStock)
		out = out.add(c.placeFeature())
		out = out.add(fateRank + ((kind*ranks+c.card.Rank()-1)*numFates+fate)*numReaches + reach)
		out = out.add(fateBlocks + (((kind*numFates+fate)*numBlocks+under.blocks(c.card))*efforts+int(c.effort))*numRoles + int(c.role))
		if kind == 0 {
			out = s.wasteTop(out, c, reach)
		}
		if fate == strands {
			under = under.add(c)
			stranded++
		}
	}
	return out.add(strandedCount + phase(s.v)*24 + min(stranded, 23))
}

func (s *survey) wasteTop(out list, c *standing, reach int) list {
	if c.cost > 2 {
		return out
	}
	kind, empties := flag(c.place >= inRedeal), min(bits.OnesCount16(s.v.EmptyPiles()), 2)
	return out.add(wasteTop + (((kind*2+int(c.cost)/2)*numReaches+reach)*urgencies+int(urgencyGrade[c.distance]))*3 + empties)
}

// What becomes of a card when it is drawn, as a forecast sees it.
const (
	strands    = iota // it stays in the waste
	findsPlace        // on a parent or an empty pile
	goesHome
	hasBoth
	numFates
)

// A forecast goes through the cards that will be drawn in a known order, as if the
// tableau's shallow cards were all free and nothing else moved.
type forecast struct {
	places  [engine.CardLimit]uint8 // by key, the free parents
	empties int
	// handy holds the cards with a copy that is home or within reach.
	handy engine.CardSet
}

func (s *survey) forecast() (f forecast) {
	v := s.v
	f.empties = bits.OnesCount16(v.EmptyPiles())
	for suit := range engine.Suit(engine.NumSuits) {
		high, _ := v.Foundations(suit)
		f.handy |= (2<<high - 1) << (16 * suit)
	}
	for i := range v.NumPiles() {
		pile, run := v.Pile(i), v.Run(i)
		if run == 0 {
			continue
		}
		f.places[v.ChildKey(v.Top(i))]++
		head := len(pile) - run
		if head > 0 && v.Targets(pile[head]) != 0 {
			head--
			f.places[v.ChildKey(pile[head])]++
		}
		for _, c := range pile[head:] {
			f.handy |= c.Set()
		}
	}
	return f
}

// draw returns the fate of the next card, and takes account of it.
func (f *forecast) draw(v *engine.View, c engine.Card) int {
	fate := goesHome * flag(lowerCards(c)&^f.handy == 0)
	switch key := v.Key(c); {
	case f.places[key] > 0:
		f.places[key]--
	case f.empties > 0 && v.Fills(c):
		f.empties--
	default:
		f.handy |= c.Set() & -engine.CardSet(fate/goesHome)
		return fate
	}
	f.places[v.ChildKey(c)]++
	f.handy |= c.Set()
	return fate + findsPlace
}
