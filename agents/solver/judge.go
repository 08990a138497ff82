package solver

import (
	"math"
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// farthest is the most that the depth of a needed card counts for.
const farthest = 8

// effortOf says, by rank, how hard a card is to move out of the way.
var effortOf = [engine.King + 1]int32{0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 4, 16}

// A judge estimates how far a tally is from being won.
type judge struct {
	*game
	w [numTerms]int32
	// Each pile's cost, number of blockers and effort to dig through, by its number of fixed cards.
	pile, blockers, effort [engine.MaxPiles][engine.MaxHeight + 1]int32
	// at says where the copies of each card lie in the root's piles.
	at [engine.CardLimit][engine.MaxDecks]struct{ pile, height uint8 }
}

// newJudge varies the weights from round to round, so that a wider beam does not
// repeat a narrower one's mistake.
func newJudge(g *game, round int) *judge {
	j := &judge{game: g}
	for term := range j.w {
		tenths := 10
		if round > 0 {
			tenths = 3 + int(seed.Derive(uint64(round), uint64(term))%15)
		}
		j.w[term] = weights[term][g.family()] * int32(tenths)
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
			j.effort[i][h+1] = j.effort[i][h] + effortOf[c.Rank()]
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
	}
	if j.suits != nil {
		cost += j.chainCost(t)
	}
	if t.redeals == 0 {
		var blockers, covered int
		lowest := engine.King
		for _, c := range t.talon[:t.waste] {
			lowest = min(lowest, c.Rank())
			blockers, covered = blockers+min(1, c.Rank()-lowest), covered+c.Rank()-lowest
		}
		cost += w[wasteBlocker]*int32(blockers) + w[wasteCovered]*int32(covered)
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

// chainCost returns the terms that only games with chains have.
func (j *judge) chainCost(t *tally) (cost int32) {
	w := &j.w
	for i := range j.root.NumPiles() {
		if t.fixed[i] == 0 {
			continue
		}
		if t.frozen[i] > 0 {
			cost += j.frozenCost(t, i, int(t.frozen[i]))
		} else if t.holes(j.stubRank(t, i)+1) > 0 {
			cost += w[movableTop]
		}
	}

	nearest, remaining := int32(-1), j.remaining(t)
	for suit := range engine.Suit(engine.NumSuits) {
		// The cards of the suit's higher foundation that is unfinished.
		king := engine.NewCard(engine.King, suit)
		wanted := remaining & (0xffff << (16 * suit))
		if !t.home[0].Has(king) {
			wanted &^= t.home[0]
		} else if cost += w[kingHome]; wanted == 0 {
			continue
		}
		effort := int32(count(wanted))
		for c := range (wanted &^ t.loose[0]).All() {
			effort += j.digging(t, c)
		}
		if cost += w[everyKing] * effort; nearest < 0 || effort < nearest {
			nearest = effort
		}
	}
	return cost + w[nearestKing]*nearest
}

// frozenCost returns the cost of a chain of the given length on a pile.
func (j *judge) frozenCost(t *tally, pile, length int) int32 {
	if length == 0 {
		return 0
	}
	w, blockers := &j.w, j.blockers[pile][t.fixed[pile]]
	return int32(length)*w[frozenCard] + min(blockers, 1)*(int32(length)*w[frozenAbove]+w[frozenPile]) + blockers*w[frozenBlocker]
}

// digging returns the effort to uncover the easier fixed copy of c.
func (j *judge) digging(t *tally, c engine.Card) int32 {
	least := 2 * effortOf[engine.King]
	for _, at := range j.at[c] {
		if fixed := t.fixed[at.pile]; at.height > 0 && fixed >= at.height {
			least = min(least, j.effort[at.pile][fixed]-j.effort[at.pile][at.height]+int32(t.frozen[at.pile]))
		}
	}
	return least
}

// bestCarriers keeps, of steps that differ only in their carriers, the two whose
// chains cost least. There can be hundreds, which would crowd all else off the beam.
func (j *judge) bestCarriers(steps []step, t *tally) []step {
	kept := steps[:0]
	for len(steps) > 0 {
		first, n := steps[0], 1
		for n < len(steps) && steps[n].from == first.from && steps[n].card == first.card && steps[n].home == first.home {
			n++
		}
		if n > 2 {
			j.promote(steps[:n], t)
		}
		kept, steps = append(kept, steps[:min(n, 2)]...), steps[n:]
	}
	return kept
}

// promote moves the two steps whose chains cost least to the front.
func (j *judge) promote(steps []step, t *tally) {
	var added [engine.MaxPiles]int32
	for i := range j.root.NumPiles() {
		if t.fixed[i] > 0 {
			length := int(t.frozen[i])
			added[i] = j.frozenCost(t, i, length+j.stubRank(t, i)-steps[0].closes()+1) - j.frozenCost(t, i, length)
		}
	}
	best, cost := [2]step{}, [2]int32{math.MaxInt32, math.MaxInt32}
	for _, s := range steps {
		var c int32
		for piles := s.carriers; piles != 0; piles &= piles - 1 {
			c += added[bits.TrailingZeros16(piles)]
		}
		if c < cost[0] {
			best, cost = [2]step{s, best[0]}, [2]int32{c, cost[0]}
		} else if c < cost[1] {
			best[1], cost[1] = s, c
		}
	}
	copy(steps, best[:])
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
