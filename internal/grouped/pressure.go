package grouped

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// Where any card fills a space, the waste is dug out by parking its cards in runs, and a game
// is lost for want of piles. The pressure on a waste card is the number of runs that the
// tableau must hold just before it is played, if all that is not beneath it has gone home or
// onto a parent as far as it can.

const pressures = 18

// clearedCounts is the number of piles with no fixed card.
const clearedCounts = 14

var (
	wastePressure = feature.Declare(yesOrNo, pressures, covers) // whether the stock is gone, and the card's depth
	peakSpaces    = feature.Declare(feature.Phases, pressures, spaceCounts)
	peakCleared   = feature.Declare(feature.Phases, pressures, clearedCounts)
	sumPressure   = feature.Declare(feature.Phases, cardCounts)
)

// pressure describes a waste that will not be turned over.
func (s *analysis) pressure(at cursor, waste []engine.Card) cursor {
	const bearable = 6
	var free engine.Copies
	for deck := range s.root.Decks() {
		free[deck] = s.root.Cards()
	}
	var peak, excess, cleared int
	for i := range waste {
		free.Remove(waste[i])
		runs := feature.Clip(s.runs(free), pressures)
		peak, excess = max(peak, runs), excess+max(runs-bearable, 0)
		at = s.add(at, wastePressure.At3(bit.Of(s.phase == feature.StockEmpty), runs, int(coverGrade[uint8(len(waste)-1-i)])))
	}
	for i := range s.root.NumPiles() {
		cleared += bit.Of(s.top[i] < s.bottom[i])
	}
	at = s.add(at, peakSpaces.At3(s.phase, peak, feature.Clip(s.p.Spaces(), spaceCounts)))
	at = s.add(at, peakCleared.At3(s.phase, peak, feature.Clip(cleared, clearedCounts)))
	return s.add(at, sumPressure.At2(s.phase, int(countGrade[uint8(min(excess, 255))])))
}

// runs returns the number of runs that are made by those of the free cards that cannot go home.
func (s *analysis) runs(free engine.Copies) (n int) {
	// A card's first copy can go home if a copy of each lower card is free, and its second if both are.
	// Of the cards that are left, each that has no parent among them begins a run.
	first, second := free[0].Reach(), free[1].Reach()
	for _, left := range [...]engine.CardSet{free[0]&^first | free[1]&^second, free[1] &^ first} {
		n += (left &^ s.root.Children(left)).Len()
	}
	return n
}
