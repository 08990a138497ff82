package features

// A family is a table of features, with a dimension for each quantity that it combines.
type family struct {
	first int
	size  [4]int
}

// count is the number of features in the families declared so far.
var count int

// Count returns the number of distinct features.
func Count() int { return count }

// declare returns a new family of up to four dimensions.
func declare(sizes ...int) family {
	f, n := family{first: count}, 1
	for i, size := range sizes {
		f.size[i], n = size, n*size
	}
	count += n
	return f
}

func (f *family) at1(a int) int       { return f.first + a }
func (f *family) at2(a, b int) int    { return f.first + a*f.size[1] + b }
func (f *family) at3(a, b, c int) int { return f.first + (a*f.size[1]+b)*f.size[2] + c }
func (f *family) at4(a, b, c, d int) int {
	return f.first + ((a*f.size[1]+b)*f.size[2]+c)*f.size[3] + d
}

// The families' order fixes each feature's row in a model, so a change raises [Version].

var (
	// Of a fixed card.
	fixedRank   = declare(ranks, depths, reaches)
	fixedRole   = declare(roles, distances, depths, 3)  // and the nearness of a parent
	fixedBlocks = declare(blockings, efforts, roles, 2) // and whether it lies on a parent
	fixedUrgent = declare(ranks, urgencies, 3)          // the most urgent card beneath, and how many there are
	fixedFate   = declare(phases, leavings, blockings, reaches)
	// Of a pile.
	pileTop    = declare(ranks, ranks+1, 2) // its top two ranks, and whether the first has a parent
	pileCover  = declare(covers, ranks+1)
	pileBottom = declare(ranks, 10) // and its height
	pileBlocks = declare(covers, 6) // and its cards that are above a lower one
)

var (
	// Of a card that is not home.
	cardPlace = declare(roles, distances, places)
	// Of a suit.
	suitHeights  = declare(ranks+1, ranks+1)
	suitForecast = declare(ranks+1, ranks+1)       // the heights that surface
	suitKing     = declare(roles, efforts, covers) // and the cards beneath it
)

// Of a key, each by its rank.
var (
	keySpare  = declare(ranks, 6, 5, 2) // spare parents, loose cards, whether their children have a spare parent
	keyTop    = declare(ranks, 4, 4, 3) // spare parents, cards on top, parents second
	keyNear   = declare(ranks, 5, 5)    // cards and parents near the top
	keyTotals = declare(ranks, 9, 9)    // cards that need a parent, and parents to be had
	keyTalon  = declare(ranks, 4, 4, 4) // cards in the waste, and cards and parents in the stock
)

var (
	// Of a card that is in the waste for good.
	wasteRank   = declare(ranks, reaches, 4, 2) // its depth, and whether it is a parent of the card beneath
	wasteBlocks = declare(blockings, efforts, roles, 3)
	wasteUrgent = declare(ranks, urgencies, 4) // the most urgent card beneath, and its depth
	wasteFate   = declare(leavings, blockings, urgencies)
	// Of a card that will be drawn, from the waste or the known stock.
	drawRank   = declare(2, ranks, fates, reaches)
	drawBlocks = declare(2*fates, blockings, efforts, roles)
	drawTop    = declare(4, ranks, reaches) // the top two of the waste and of the stock
	// Of the position.
	stockSize   = declare(phases, 27)
	wasteSize   = declare(phases, 27)
	numSpaces   = declare(phases, 8)
	numEmpty    = declare(8) // the piles that are in fact empty
	blindDraw   = declare(phases)
	numHome     = declare(27)
	numFixed    = declare(cardCounts)
	numOpen     = declare(16) // keys with a spare parent
	numStuck    = declare(phases, cardCounts)
	numStranded = declare(phases, cardCounts)
	numDelayed  = declare(phases, cardCounts)
	numLeft     = declare(phases, 6, 6) // the stuck and the stranded together
	// Of the pressure on the waste.
	wastePressure = declare(2, pressures, covers) // whether the stock is gone, and the card's depth
	peakSpaces    = declare(phases, pressures, 8)
	peakCleared   = declare(phases, pressures, 14) // and the piles with no fixed card
	sumPressure   = declare(phases, cardCounts)
)

// Of the dig and the waves.
var (
	digDepth    = declare(6, ranks+1, losses)            // of a pile, with the rank at which it stops
	digStop     = declare(4, ranks+1, 3, 2)              // and the parents that other digs find for that, and whether the pile is covered
	waveStart   = declare(ranks, numWaves, 4)            // of the first card of a pile to leave in a wave, and its height
	coverUrgent = declare(covers, urgencies, 4, reaches) // the most urgent card of a covered pile, its depth, and the top card's reach
	looseCard   = declare(roles, distances, 4, 2)        // spare parents of its children, and whether it is frozen
	digCard     = declare(roles, distances, losses)
	underKing   = declare(roles, distances, 2*efforts)
	waveCard    = declare(roles, distances, numWaves)
	waveSuit    = declare(stages, ranks+1, 6) // the height that surfaces, and how far that is above the foundation
	waveLeft    = declare(stages, cardCounts)
	keyLadder   = declare(ranks, 32, 3) // and spare parents
	keyDig      = declare(ranks, 4, 4, 3)
)
