package features

import (
	"github.com/patience/patience/engine"
)

// Where any card fills a space, the waste is dug out by parking its cards in runs, and a game
// is lost for want of piles. The pressure on a waste card is the number of runs that the
// tableau must hold just before it is played, if all that is not beneath it has gone home or
// onto a parent as far as it can.

const pressures = 18

// pressure describes a waste that will not be turned over.
func (s *survey) pressure(out list, waste []standing) list {
	const bearable = 6
	var free engine.Copies
	for deck := range s.rules.Decks() {
		free[deck] = s.rules.Cards()
	}
	var peak, excess, cleared int
	for i := range waste {
		free.Remove(waste[i].card)
		runs := min(s.runs(free), pressures-1)
		peak, excess = max(peak, runs), excess+max(runs-bearable, 0)
		out = out.add(wastePressure.at3(flag(s.phase == stockEmpty), runs, int(coverGrade[uint8(len(waste)-1-i)])))
	}
	for i := range s.rules.NumPiles() {
		cleared += flag(s.bottom[i] == s.bottom[i+1])
	}
	out = out.add(peakSpaces.at3(s.phase, peak, min(s.p.Spaces(), 7)))
	out = out.add(peakCleared.at3(s.phase, peak, min(cleared, 13)))
	return out.add(sumPressure.at2(s.phase, int(countGrade[uint8(min(excess, 255))])))
}

// runs returns the number of runs that are made by those of the free cards that cannot go home.
func (s *survey) runs(free engine.Copies) (n int) {
	first, second := free[0].Reach(), free[1].Reach()
	for _, left := range [...]engine.CardSet{free[0]&^first | free[1]&^second, free[1] &^ first} {
		n += (left &^ s.rules.Children(left)).Len()
	}
	return n
}
