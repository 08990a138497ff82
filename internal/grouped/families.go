package grouped

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/feature"
)

// count is the number of distinct features. Stored models depend on this order.
var count = feature.Number(
	&fixedRank, &fixedRole, &fixedBlocks, &fixedUrgent, &fixedOutcome, &pileTop, &pileCover, &pileBottom, &pileBlocks,
	&cardPlace, &suitHeights, &suitForecast, &suitKing,
	&keySpare, &keyTop, &keyNear, &keyTotals, &keyTalon,
	&wasteRank, &wasteBlocks, &wasteUrgent, &wasteOutcome, &drawRank, &drawBlocks, &drawTop,
	&stockSize, &wasteSize, &numSpaces, &numEmpty, &blindDraw, &numHome, &numFixed, &numOpen,
	&numStuck, &numStranded, &numDelayed, &numLeft,
	&wastePressure, &peakSpaces, &peakCleared, &sumPressure,
	&digDepth, &digStop, &waveStart, &coverUrgent, &looseCard, &digCard, &underKing,
	&waveCard, &waveSuit, &waveLeft, &keyLadder, &keyDig,
)

// Count returns the number of distinct features.
func Count() int { return count }

// The dimensions that families in several files have.
const (
	ranks       = engine.King     // a card's rank, less one
	ranksOrNone = engine.King + 1 // a card's rank, or 0 for no card
	distances   = engine.King     // see feature.Card
	efforts     = 8               // see effortGrade
	urgencies   = 6               // see feature.UrgencyGrade
	covers      = 6               // cards in the way; see coverGrade
	cardCounts  = 24              // see countGrade
	nearnesses  = 3               // see nearness
	spaceCounts = 8
	yesOrNo     = 2
	// A count of cards or parents that goes up to two, three or four, and stays there.
	upToTwo, upToThree, upToFour = 3, 4, 5
)

var (
	coverGrade = feature.Grades(1, 2, 3, 4, 6)
	countGrade = feature.Grades(1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 20, 23, 26, 30, 34, 38, 43, 48, 54, 60, 68, 78)
)
