package features

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// A family is a table of features, with a dimension for each quantity that it combines.
// Each is declared beside the code that fills it, by the sizes of its dimensions.
type family struct {
	first int // the index of its first feature
	size  [4]int
}

func declare(sizes ...int) (f family) {
	copy(f.size[:], sizes)
	return f
}

func (f *family) at1(a int) int       { return f.first + a }
func (f *family) at2(a, b int) int    { return f.first + a*f.size[1] + b }
func (f *family) at3(a, b, c int) int { return f.first + (a*f.size[1]+b)*f.size[2] + c }
func (f *family) at4(a, b, c, d int) int {
	return f.first + ((a*f.size[1]+b)*f.size[2]+c)*f.size[3] + d
}

// families has the order that fixes each feature's row in a model, so a change raises [Version].
var families = []*family{
	&fixedRank, &fixedRole, &fixedBlocks, &fixedUrgent, &fixedFate, &pileTop, &pileCover, &pileBottom, &pileBlocks,
	&cardPlace, &suitHeights, &suitForecast, &suitKing,
	&keySpare, &keyTop, &keyNear, &keyTotals, &keyTalon,
	&wasteRank, &wasteBlocks, &wasteUrgent, &wasteFate, &drawRank, &drawBlocks, &drawTop,
	&stockSize, &wasteSize, &numSpaces, &numEmpty, &blindDraw, &numHome, &numFixed, &numOpen,
	&numStuck, &numStranded, &numDelayed, &numLeft,
	&wastePressure, &peakSpaces, &peakCleared, &sumPressure,
	&digDepth, &digStop, &waveStart, &coverUrgent, &looseCard, &digCard, &underKing,
	&waveCard, &waveSuit, &waveLeft, &keyLadder, &keyDig,
}

// count is the number of distinct features. Working it out gives each family its place.
var count = func() (n int) {
	for _, f := range families {
		f.first = n
		n += f.size[0] * max(f.size[1], 1) * max(f.size[2], 1) * max(f.size[3], 1)
	}
	return n
}()

// Count returns the number of distinct features.
func Count() int { return count }

// The dimensions that families in several files have.
const (
	ranks       = engine.King     // a card's rank, less one
	ranksOrNone = engine.King + 1 // a card's rank, or 0 for no card
	distances   = engine.King     // see standing.distance
	efforts     = 8               // see effortGrade
	urgencies   = 6               // see urgencyGrade
	covers      = 6               // cards in the way; see coverGrade
	cardCounts  = 24              // see countGrade
	nearnesses  = 3               // see nearness
	spaceCounts = 8
	yesOrNo     = 2
	// A count of cards or parents that goes up to two, three or four, and stays there.
	upToTwo, upToThree, upToFour = 3, 4, 5
)

var (
	urgencyGrade = grade.Table(1, 2, 3, 5, 8)
	coverGrade   = grade.Table(1, 2, 3, 4, 6)
	countGrade   = grade.Table(1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 20, 23, 26, 30, 34, 38, 43, 48, 54, 60, 68, 78)
)
