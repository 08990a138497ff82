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
func (s *analysis) suits(at cursor) cursor {
	at = s.add(at, (s.root.Cards() & engine.Aces).Len())
	from := uint8(0)
	for aces := s.root.Cards() & engine.Aces; aces != 0; aces &= aces - 1 {
		suit, start := aces.First().Suit(), at
		high, low := s.home[0].Height(suit), s.home[(s.root.Decks()-1)%engine.MaxDecks].Height(suit)
		at = s.add(at+1, suitHeights.At2(high, low))
		if s.foreseen {
			at = s.add(at, suitForecast.At2(s.surfaced.First.Height(suit), s.surfaced.Second.Height(suit)))
		}
		to := s.SuitEnd[suit]
		if s.dug {
			at = s.dugSuit(at, suit, high, from, to)
		} else {
			at = s.placeCards(at, placeTerms, from, to)
		}
		// The Kings come last.
		for k := to - min(to-from, engine.MaxDecks); k < to; k++ {
			i := s.BySuit[k]
			king := suitKing.At3(s.Standing[i].Role(), int(s.Effort[i]), int(coverGrade[beneath(s.site[i])]))
			at = s.put(at, feature.Quad(king), bit.Of(s.Card[i].Rank() == engine.King)&bit.Of(i < s.wasteEnd))
		}
		from = to
		s.end(start, at)
	}
	return at
}

// dugSuit describes a suit's cards, and what the dig and the waves say of it.
func (s *analysis) dugSuit(at cursor, suit engine.Suit, high int, from, to uint8) cursor {
	for stage := range stages {
		reached := s.waves.surfaced[stage].Height(suit)
		at = s.add(at, waveSuit.At3(stage, reached, feature.Clip(reached-high, rises)))
	}
	own := &s.suitLists[suit]
	at += cursor(copy(s.input[at:], own.features[:own.n]))
	own.n = 0
	return s.placeDugCards(at, placeTerms, from, to)
}

// A suitList gathers the features that only some of a suit's cards have, where the piles are dug.
type suitList struct {
	features [256]uint16
	n        uint8
}

func (s *analysis) toSuit(c engine.Card, feature int) {
	l := &s.suitLists[c.Suit()]
	l.features[l.n] = uint16(feature)
	l.n++
}

var placeTerms = terms(func(g grades) feature.Quad {
	dug := waveCard.At3(g.role, g.distance, g.wave)
	if g.wave >= numWaves { // the two families are of one size, so they can share the term of a standing
		dug = looseCard.At4(g.role, g.distance, 0, g.wave-numWaves)
	}
	return feature.Pack(cardPlace.At3(g.role, g.distance, g.place), dug)
})

// placeCards gives the place of each card in a stretch of BySuit.
//
//go:noinline
func (s *analysis) placeCards(at cursor, t *cardTerms, from, to uint8) cursor {
	for k := uint(from); k < uint(to); k++ {
		i := s.BySuit[k]
		at = s.add(at, int(t.standing[s.Standing[i]])+int(s.Place[i]))
	}
	return at
}

// placeDugCards also gives what the dig and the waves say of each.
func (s *analysis) placeDugCards(at cursor, t *cardTerms, from, to uint8) cursor {
	for k := uint(from); k < uint(to); k++ {
		i := s.BySuit[k]
		at = s.put(at, t.standing[s.Standing[i]]+feature.Quad(s.Place[i])+t.wave[s.waves.of[i]], 2)
	}
	return at
}
