package features

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// rises is how far the cards that surface reach above a foundation.
const rises = 6

var (
	// Of a card that is not home.
	cardPlace = declare(grade.Roles, distances, places)
	suitKing  = declare(grade.Roles, efforts, covers) // of a King, and the cards beneath it
	// Of a suit: the heights of its foundations, and those that surface in the forecast and in the waves.
	suitHeights  = declare(ranksOrNone, ranksOrNone)
	suitForecast = declare(ranksOrNone, ranksOrNone)
	waveSuit     = declare(stages, ranksOrNone, rises)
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
		out = out.add(suitHeights.at2(high, low))
		if s.foreseen {
			out = out.add(suitForecast.at2(s.surfaced[0].Height(suit), s.surfaced[1].Height(suit)))
		}
		for stage := 0; s.dug && stage < stages; stage++ {
			reached := s.waves.surfaced[stage].Height(suit)
			out = out.add(waveSuit.at3(stage, reached, grade.Clip(reached-high, rises)))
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
func (s *analysis) beneath(index int) uint8 {
	pile := 0
	for _, bottom := range s.bottom[1 : s.rules.NumPiles()+1] {
		pile += grade.Bit(index >= int(bottom))
	}
	return uint8(index) - s.bottom[pile]
}
