package grouped

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// rises is how far the cards that surface reach above a foundation.
const rises = 6

var (
	// Of a card that is not home.
	cardPlace = feature.Declare(feature.Roles, distances, places)
	suitKing  = feature.Declare(feature.Roles, efforts, covers) // of a King, and the cards beneath it
	// Of a suit: the heights of its foundations, and those that surface in the forecast and in the waves.
	suitHeights  = feature.Declare(ranksOrNone, ranksOrNone)
	suitForecast = feature.Declare(ranksOrNone, ranksOrNone)
	waveSuit     = feature.Declare(stages, ranksOrNone, rises)
)

// suits adds a group for each suit.
func (s *analysis) suits(out list) list {
	s.placeCards()
	out, kind := out.begin()
	for suit := range engine.Suit(engine.NumSuits) {
		if !s.rules.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			continue
		}
		var start int
		out, start = out.begin()
		high, low := s.heights(suit)
		out = out.add(suitHeights.At2(high, low))
		if s.foreseen {
			out = out.add(suitForecast.At2(s.surfaced[0].Height(suit), s.surfaced[1].Height(suit)))
		}
		for stage := 0; s.dug && stage < stages; stage++ {
			reached := s.waves.surfaced[stage].Height(suit)
			out = out.add(waveSuit.At3(stage, reached, feature.Clip(reached-high, rises)))
		}
		own := &s.suitLists[suit]
		out.n += copy(out.input[out.n:], own.features[:own.n])
		out.end(kind, start)
	}
	return out
}

// A suitList gathers the features of a suit's cards, which are worked out in the order in which they lie.
type suitList struct {
	features [256 + 4]uint16
	n        uint8
}

// toSuit adds the first n features of a quad to the group of a card's suit.
func (s *analysis) toSuit(c *feature.Card, q feature.Quad, n uint8) {
	l := &s.suitLists[c.Suit()]
	q.Put((*[4]uint16)(l.features[l.n:]))
	l.n += n
}

// placeTerms are of any card, and dugTerms of a fixed one where the piles are dug.
var placeTerms, dugTerms cardTerms

func init() {
	placeTerms.tabulate(&placeTerms.place, func(g grades) feature.Quad {
		return feature.Pack(cardPlace.At3(g.role, g.distance, g.place))
	})
	dugTerms.tabulate(&dugTerms.place, func(g grades) feature.Quad {
		return feature.Pack(cardPlace.At3(g.role, g.distance, g.place),
			waveCard.At3(g.role, g.distance, g.wave), underKing.At3(g.role, g.distance, g.king))
	})
}

// placeCards gives each card's features to its suit.
func (s *analysis) placeCards() {
	from := 0
	if s.dug {
		from = s.numFixed()
		s.placeDugCards()
	}
	for i, t := from, &placeTerms; i < s.end; i++ {
		c := s.cards.At(i)
		s.toSuit(c, t.place[c.Place]+t.standing[c.Standing], 1)
	}
	home := s.p.Home()
	for deck := range s.rules.Decks() {
		for kings := s.rules.Cards() & engine.Kings &^ home[s.rules.Decks()-1-deck]; kings != 0; kings &= kings - 1 {
			index := s.copies.Index(kings.First(), deck)
			c := s.cards.At(index)
			s.toSuit(c, feature.Quad(suitKing.At3(c.Role(), int(c.Effort), int(coverGrade[beneath(c.Site)]))), uint8(bit.Of(index < s.wasteEnd)))
		}
	}
}
