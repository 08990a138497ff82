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
		for rank := low + 1; rank <= engine.King; rank++ {
			for _, which := range &s.copies[engine.NewCard(rank, suit)%engine.CardLimit] {
				if which == 0 {
					break
				}
				index := which.Index()
				c := s.cards.At(index)
				out = out.add(cardPlace.At3(int(c.Role), int(c.Distance), int(c.Place)))
				if s.dug && c.Place < inWaste {
					out = s.dugCard(out, index)
				}
				if rank == engine.King && index < s.wasteEnd {
					out = out.add(suitKing.At3(int(c.Role), int(c.Effort), int(coverGrade[s.beneath(index)])))
				}
			}
		}
		out.end(kind, start)
	}
	return out
}

// beneath returns the number of cards under a card of a pile or the waste.
func (s *analysis) beneath(index int) uint8 {
	pile := 0
	for _, bottom := range s.bottom[1 : s.rules.NumPiles()+1] {
		pile += bit.Of(index >= int(bottom))
	}
	return uint8(index) - s.bottom[pile]
}
