package grouped

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// A dig counts how far each pile could be cleared if no other were touched. Its cards go home or
// use up spare parents, and each card beneath is a new parent. Like the forecast, it plays no
// moves and compares no choices. With the bottom card first, and any suit building:
//
//	pile 1   2 K 4 8 6    the 6 leaves for the 7; no 9 is spare, so the dig stops at the 8
//	pile 2   A Q 3 7      no 8 is spare, so it stops at once
type dig struct {
	// By pile, the cards that leave, and the graded loss of keys with a spare parent.
	depth, loss [engine.MaxPiles]uint8
	// By key, the parents that digs uncover, and the cards at which they stop.
	parents, stops [engine.CardLimit]uint8
}

// losses is the number of grades of a loss of open keys, from a gain of two to a loss of two.
const losses = 5

func lossGrade(loss int) uint8 { return uint8(min(max(loss, -2), 2) + 2) }

// digPiles fills in the dig, and gives the suits the cards that it uncovers.
func (s *analysis) digPiles() {
	s.dig = dig{}
	// Most piles stop at their top card.
	needed := s.tree.Needed(s.p)
	leaving, able := needed|s.rules.WithKeys(s.p.OpenKeys()), uint16(0)
	for i := range s.rules.NumPiles() {
		top, clear := s.cards.At(int(s.bottom[i+1])-1), bit.Of(s.covering[i] == 0)&bit.Of(s.bottom[i+1] > s.bottom[i])
		leaves := bit.Of(leaving.Has(top.Card))
		s.dig.loss[i] = lossGrade(0)
		s.dig.stops[top.Key%engine.CardLimit] += uint8(clear &^ leaves)
		able |= uint16(clear&leaves) << i
	}
	for ; able != 0; able &= able - 1 {
		i := bits.TrailingZeros16(able)
		s.digPile(i, s.cards[s.bottom[i]:s.bottom[i+1]], needed)
	}
}

func (s *analysis) digPile(i int, pile []feature.Card, needed engine.CardSet) {
	spare, loss := *s.p.Spare(), 0
	j := len(pile) - 1
	for j >= 0 {
		c := &pile[j]
		used := c.Key % engine.CardLimit
		if needed.Has(c.Card) { // it goes home, and so is a parent no more
			needed, used = needed|c.Set()<<1, c.ChildKey%engine.CardLimit
		} else if spare[used] <= 0 {
			s.dig.stops[used]++
			break
		}
		spare[used]--
		loss += bit.Of(spare[used] == 0)
		j--
		if j >= 0 {
			offered := pile[j].ChildKey % engine.CardLimit
			spare[offered]++
			loss -= bit.Of(spare[offered] == 1)
			s.dig.parents[offered]++
			s.toSuit(&pile[j], feature.Quad(digCard.At3(pile[j].Role(), pile[j].Distance(), int(max(lossGrade(loss), 1)))), 1)
		}
	}
	s.dig.depth[i], s.dig.loss[i] = uint8(len(pile)-1-j), lossGrade(loss)
}

const (
	digDepths = 6           // the cards that leave a pile
	ladders   = 1 << 5      // which are open of a key and the two on each side of it
	kingsOver = 2 * efforts // twice the effort of a King above a card, plus one if it is of its suit
)

var (
	// Of a pile, with the card at which its dig stops.
	digDepth    = feature.Declare(digDepths, ranksOrNone, losses)
	digStop     = feature.Declare(upToThree, ranksOrNone, upToTwo, yesOrNo) // the parents that other digs find, and whether the pile is covered
	waveStart   = feature.Declare(ranks, numWaves, upToThree)               // of its first card to leave in a wave, and the cards beneath that
	coverUrgent = feature.Declare(covers, urgencies, upToThree, reaches)    // of its most urgent card and that one's depth, and the top card's reach
	// Of a card in the tableau.
	looseCard = feature.Declare(feature.Roles, distances, upToThree, yesOrNo) // spare parents of its children, and whether it is frozen
	digCard   = feature.Declare(feature.Roles, distances, losses)
	underKing = feature.Declare(feature.Roles, distances, kingsOver)
	waveCard  = feature.Declare(feature.Roles, distances, numWaves)
	// Of a key, with its spare parents.
	keyLadder = feature.Declare(ranks, ladders, upToTwo)
	keyDig    = feature.Declare(ranks, upToThree, upToThree, upToTwo) // the parents that digs uncover, and the digs that stop at it
)

// dugPile adds what the dig and the waves say of a pile that has fixed cards.
func (s *analysis) dugPile(out list, i int, pile []feature.Card, cover int) list {
	depth, stopRank := int(s.dig.depth[i]), 0
	if depth < len(pile) {
		stop := &pile[len(pile)-1-depth]
		stopRank = stop.Rank()
		out = out.add(digStop.At4(feature.Clip(depth, upToThree), stopRank,
			feature.Clip(int(s.dig.parents[stop.Key%engine.CardLimit]), upToTwo), bit.Of(cover > 0)))
	}
	out = out.add(digDepth.At3(feature.Clip(depth, digDepths), stopRank, int(s.dig.loss[i])))
	waves, above := s.waves.of[s.bottom[i]:][:len(pile)], uint8(0)
	for j, t := len(pile)-1, &waveTerms; j >= 0; j-- {
		own := waves[j]
		out, above = out.put(t.footing[pile[j].Rank()-1]+t.wave[own]+t.above[uint8(j)], bit.Of(own != above)), own
	}
	if cover > 0 {
		// Of two that are as urgent, the higher counts.
		const depthBits = 8
		first := distances << depthBits
		for j := range pile {
			first = min(first, int(pile[j].Urgency())<<depthBits|(len(pile)-1-j))
		}
		out = out.add(coverUrgent.At4(cover, int(feature.UrgencyGrade[uint8(first>>depthBits)]),
			feature.Clip(int(uint8(first)), upToThree), s.reach(&pile[len(pile)-1])))
	}
	return out
}

// waveTerms are given the cards beneath a card in place of those above it. Up to three, their grade is their number.
var waveTerms cardTerms

func init() {
	waveTerms.tabulate(&waveTerms.footing, func(g grades) feature.Quad {
		return feature.Pack(waveStart.At3(g.rank, g.wave, feature.Clip(g.depth, upToThree)))
	})
}

// placeDugCards gives the suits the features of the fixed cards, and what the dig says of the loose ones.
func (s *analysis) placeDugCards() {
	// Of the Kings above a card, the one counts that takes most effort to send home.
	var king feature.Card
	for i, t := s.numFixed()-1, &dugTerms; i >= 0; i-- {
		c := s.cards.At(i)
		over := 2*king.Effort + uint8(bit.Of(king.Suit() == c.Suit()))
		s.toSuit(c, t.place[c.Place]+t.standing[c.Standing]+t.wave[s.waves.of[uint(i)%feature.MaxCards]]+t.king[over], 2+uint8(bit.Of(king.Card != 0)))
		if c.Rank() == engine.King && (king.Card == 0 || c.Effort > king.Effort) {
			king = *c
		}
		king.Card = bit.If(c.Site != 0, king.Card)
	}
	for i := s.seenEnd; i < s.looseEnd; i++ {
		c := s.cards.At(i)
		spare := int(s.p.Spare()[c.ChildKey%engine.CardLimit])
		s.toSuit(c, feature.Quad(looseCard.At4(c.Role(), c.Distance(), feature.Clip(max(spare, 0), upToThree), int(c.Place))), 1)
	}
}

// dugKey adds what the dig says of a key, and which keys of the two ranks on each side are open.
func (s *analysis) dugKey(out list, key engine.Card, spare int) list {
	const belowKing = 1<<engine.King - 1
	// Any suit builds here, so a key is a rank. The shifts bring that of two ranks lower to bit 0.
	open := s.p.OpenKeys() & belowKing
	rank, around := key.Rank()-1, int((open<<2>>key)%ladders)
	out = out.add(keyLadder.At3(rank, around, feature.Clip(spare, upToTwo)))
	return out.add(keyDig.At4(rank, feature.Clip(int(s.dig.parents[key]), upToThree),
		feature.Clip(int(s.dig.stops[key]), upToThree), feature.Clip(spare, upToTwo)))
}
