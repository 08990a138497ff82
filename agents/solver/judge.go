package solver

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// The terms of a position's cost. They steer the beam, and no proof rests on them.
const (
	fixedCard     = iota // a fixed card in a pile
	blocker              // a fixed card above a lower one
	suitBlocker          // a fixed card above a lower one of its suit, for each such pair
	underKing            // a card under a King in a pile, for each such pair
	lowCovered           // a rank by which a fixed card is above the lowest card beneath it
	talonCard            // a card in the waste or the stock
	wasteBlocker         // as blocker, in a waste that will not be turned over
	wasteKing            // as underKing, likewise
	wasteCovered         // as lowCovered, likewise
	looseCard            // a loose card
	neededDepth          // a card above the nearer copy of a card that a foundation takes next
	lopsided             // a rank between the highest and the lowest foundation
	firstCopyHome        // a card that is home while its twin is not
	firstSpace           // having a space, or with no fill an emptied pile
	space                // each one
	openKey              // a key that has a spare parent
	openRank             // the rank of such a key
	frozenCard           // a card in a chain
	frozenAbove          // a card in a chain on a pile that has a blocker
	frozenBlocker        // a blocker under a chain
	beamSlack            // no term: how much worse than those kept for a draw a position may be
	numTerms
)

type weights [numTerms]int32

var families = [4]weights{
	{fixedCard: 40, blocker: 30, suitBlocker: 10, underKing: 10, lowCovered: 2, talonCard: 60, looseCard: 10, neededDepth: 4, lopsided: 2, openKey: -15, frozenCard: 3, frozenAbove: 6, frozenBlocker: 6, beamSlack: 20, wasteBlocker: 10},
	{fixedCard: 40, blocker: 30, suitBlocker: 10, underKing: 10, lowCovered: 2, talonCard: 60, wasteBlocker: 20, wasteKing: 5, wasteCovered: 2, looseCard: 10, neededDepth: 2, lopsided: 2, space: 40, openKey: -10, openRank: -1, frozenCard: 3, frozenAbove: 3, frozenBlocker: 3, beamSlack: 20},
	{fixedCard: 60, blocker: 20, suitBlocker: 5, underKing: 5, lowCovered: 1, talonCard: 40, wasteBlocker: 10, looseCard: 5, neededDepth: 2, lopsided: 2, space: -20, openKey: -10, beamSlack: 20},
	{fixedCard: 40, blocker: 10, suitBlocker: 10, talonCard: 60, wasteBlocker: 10, looseCard: 15, neededDepth: 2, firstSpace: -60, space: -50, openKey: -2, beamSlack: 40},
}

func (g *game) family() int {
	switch {
	case g.fillKeys == 0 && g.root.StockLen() == 0:
		return 0
	case g.fillKeys == 0:
		return 1
	case g.root.RunMoves():
		return 2
	}
	return 3
}

// farthest is the most that the depth of a needed card counts for.
const farthest = 8

// A judge estimates how far a tally is from being won.
type judge struct {
	*game
	w weights
	// Each pile's cost and number of blockers, by its number of fixed cards.
	pile, blockers [engine.MaxPiles][engine.MaxHeight + 1]int32
	// at says where the copies of each card lie in the root's piles.
	at [engine.CardLimit][engine.MaxDecks]struct{ pile, height uint8 }
}

// newJudge varies the weights from round to round, so that a wider beam does not
// repeat a narrower one's mistake.
func newJudge(g *game, round int) *judge {
	j := &judge{game: g, w: families[g.family()]}
	for term := range j.w {
		percent := 100
		if round > 0 {
			percent = 70 + int(seed.Derive(uint64(round), uint64(term))%61)
		}
		j.w[term] *= int32(percent)
	}
	for i := range g.root.NumPiles() {
		cards, lowest := g.root.Pile(i), engine.King
		for h, c := range cards {
			cost := j.w[fixedCard]
			if j.blockers[i][h+1] = j.blockers[i][h]; c.Rank() > lowest {
				j.blockers[i][h+1]++
				cost += j.w[blocker] + j.w[lowCovered]*int32(c.Rank()-lowest)
			}
			if c.Rank() == engine.King {
				cost += j.w[underKing] * int32(h)
			}
			for _, below := range cards[:h] {
				if below.Suit() == c.Suit() && below < c {
					cost += j.w[suitBlocker]
				}
			}
			j.pile[i][h+1], lowest = j.pile[i][h]+cost, min(lowest, c.Rank())
			j.at[c][1] = j.at[c][0]
			j.at[c][0].pile, j.at[c][0].height = uint8(i), uint8(h+1)
		}
	}
	return j
}

func (j *judge) slack() int32 { return j.w[beamSlack] }

func (j *judge) cost(t *tally) int32 {
	w := &j.w
	cost := w[talonCard]*int32(t.end) + w[looseCard]*int32(count(t.loose[0])+count(t.loose[1]))
	for i, n := range t.fixed {
		cost += j.pile[i][n]
		if frozen, blockers := int32(t.frozen[i]), j.blockers[i][n]; frozen > 0 {
			cost += frozen*(w[frozenCard]+w[frozenAbove]*min(blockers, 1)) + w[frozenBlocker]*blockers
		}
	}
	if t.redeals == 0 {
		var blockers, kings, covered int
		lowest := engine.King
		for h, c := range t.talon[:t.waste] {
			lowest = min(lowest, c.Rank())
			blockers, covered = blockers+min(1, c.Rank()-lowest), covered+c.Rank()-lowest
			if c.Rank() == engine.King {
				kings += h
			}
		}
		cost += w[wasteBlocker]*int32(blockers) + w[wasteKing]*int32(kings) + w[wasteCovered]*int32(covered)
	}

	for c := range (j.needed(t) &^ t.loose[0]).All() {
		cost += w[neededDepth] * int32(j.depth(t, c))
	}
	high, remaining := ranksOf(t.home[0]), ranksOf(j.remaining(t)|1<<(engine.King+1))
	cost += w[lopsided] * int32(bits.Len16(high)-bits.TrailingZeros16(remaining))
	cost += w[firstCopyHome] * int32(count(t.home[0]&j.remaining(t)))

	cost += w[firstSpace]*int32(min(t.spaces, 1)) + w[space]*int32(t.spaces)
	// A key of a card is a card of the same rank, so a rank whose cards are all
	// home has no key worth keeping open.
	const lanes = 0x0001_0001_0001_0001
	open := t.open & (engine.CardSet(remaining) * lanes)
	ranks := count(open&(0xaaaa*lanes)) + 2*count(open&(0xcccc*lanes)) + 4*count(open&(0xf0f0*lanes)) + 8*count(open&(0xff00*lanes))
	return cost + w[openKey]*int32(count(open)) + w[openRank]*int32(ranks)
}

// depth returns the number of fixed or waste cards above the nearer copy of c.
func (j *judge) depth(t *tally, c engine.Card) int {
	least := farthest
	for _, at := range j.at[c] {
		if fixed := t.fixed[at.pile]; at.height > 0 && fixed >= at.height {
			least = min(least, int(fixed-at.height))
		}
	}
	for above := range min(least, int(t.waste)) {
		if t.talon[int(t.waste)-1-above] == c {
			return above
		}
	}
	return least
}

// ranksOf returns the ranks of the cards, rank r in bit r.
func ranksOf(s engine.CardSet) uint16 { return uint16(s | s>>16 | s>>32 | s>>48) }
