package features

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// Where any card fills a space, the waste is dug out by parking its cards in runs, and a game
// is lost for want of piles. The pressure on a waste card is the number of runs that the
// tableau must hold just before it is played, if all that is not beneath it has gone home or
// onto a parent as far as it can.

const pressures = 18

// clearedCounts is the number of piles with no fixed card.
const clearedCounts = 14

var (
	wastePressure = declare(yesOrNo, pressures, covers) // whether the stock is gone, and the card's depth
	peakSpaces    = declare(phases, pressures, spaceCounts)
	peakCleared   = declare(phases, pressures, clearedCounts)
	sumPressure   = declare(phases, cardCounts)
)

// pressure describes a waste that will not be turned over.
func (s *analysis) pressure(out list, waste []standing) list {
	const bearable = 6
	var free engine.Copies
	for deck := range s.rules.Decks() {
		free[deck] = s.rules.Cards()
	}
	var peak, excess, cleared int
	for i := range waste {
		free.Remove(waste[i].card)
		runs := grade.Clip(s.runs(free), pressures)
		peak, excess = max(peak, runs), excess+max(runs-bearable, 0)
		out = out.add(wastePressure.at3(grade.Bit(s.phase == stockEmpty), runs, int(coverGrade[uint8(len(waste)-1-i)])))
	}
	for i := range s.rules.NumPiles() {
		cleared += grade.Bit(s.bottom[i] == s.bottom[i+1])
	}
	out = out.add(peakSpaces.at3(s.phase, peak, grade.Clip(s.p.Spaces(), spaceCounts)))
	out = out.add(peakCleared.at3(s.phase, peak, grade.Clip(cleared, clearedCounts)))
	return out.add(sumPressure.at2(s.phase, int(countGrade[uint8(min(excess, 255))])))
}

// runs returns the number of runs that are made by those of the free cards that cannot go home.
func (s *analysis) runs(free engine.Copies) (n int) {
	first, second := free[0].Reach(), free[1].Reach()
	for _, left := range [...]engine.CardSet{free[0]&^first | free[1]&^second, free[1] &^ first} {
		n += (left &^ s.rules.Children(left)).Len()
	}
	return n
}
