package solver

// The terms of a position's cost: what each of them counts.
const (
	fixedCard     = iota // a fixed card
	blocker              // a fixed card above a lower one
	suitBlocker          // a pair of fixed cards of one suit, the higher above the lower
	underKing            // a fixed card under a King, for each such King
	lowCovered           // a rank by which a fixed card is above the lowest card beneath it
	talonCard            // a card in the waste or the stock
	wasteBlocker         // as blocker, in a waste that will not be turned over
	wasteCovered         // as lowCovered, likewise
	looseCard            // a loose card
	neededDepth          // a card above the nearer copy of one that a foundation takes next
	lopsided             // a rank between the highest and the lowest foundation
	firstCopyHome        // a card that is home while its twin is not
	firstSpace           // having a space, or with no fill an emptied pile
	space                // each one
	openKey              // a key that has a spare parent
	openRank             // the rank of such a key

	// Only tallies with chains have these.
	frozenCard    // a card in a chain
	frozenAbove   // a card in a chain on a pile that has a blocker
	frozenPile    // such a chain
	frozenBlocker // a blocker under a chain
	movableTop    // a top fixed card that has a parent to go to
	nearestKing   // the digging that the next King to go home needs
	everyKing     // the same for the next King of each suit
	kingHome      // a suit that has a King home

	// beamSlack is no term, but how much worse a position may be than those kept
	// for the next draw, and still be played on.
	beamSlack
	numTerms
)

// weights holds each term's weight by [game.family]: no fill, no fill with a stock,
// run moves, and single cards with spaces. They come from a random search for the
// most wins of a narrow beam on training deals. No proof rests on them.
var weights = [numTerms][4]int32{
	fixedCard:     {235, 90, 350, 350},
	blocker:       {-70, -30, 140, 190},
	suitBlocker:   {170, 200, 35, 115},
	underKing:     {155, 55, 120, 20},
	lowCovered:    {0, 15, 55, 60},
	talonCard:     {0, 1085, 475, 780},
	wasteBlocker:  {0, 225, 185, 290},
	wasteCovered:  {0, 30, 10, -25},
	looseCard:     {35, 315, -20, 400},
	neededDepth:   {30, 20, 0, 15},
	lopsided:      {-45, -170, 40, -100},
	firstCopyHome: {-175, 65, 10, -100},
	firstSpace:    {-130, -215, 55, -455},
	space:         {900, 355, -75, -780},
	openKey:       {-400, -210, -75, -10},
	openRank:      {0, -15, -25, 5},
	frozenCard:    {25, 20},
	frozenAbove:   {125, 70},
	frozenPile:    {-60, -110},
	frozenBlocker: {55, 90},
	movableTop:    {-335, -45},
	nearestKing:   {100, 20},
	everyKing:     {20, 10},
	kingHome:      {-1075, -560},
	beamSlack:     {0, 950, 525, 690},
}

func (g *game) family() int {
	switch {
	case g.fillKeys == 0 && g.root.StockLen()+len(g.root.Waste()) == 0:
		return 0
	case g.fillKeys == 0:
		return 1
	case g.root.RunMoves():
		return 2
	}
	return 3
}
