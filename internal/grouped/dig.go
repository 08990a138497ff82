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
	leaving, able := needed|s.root.WithKeys(s.p.OpenKeys()), uint16(0)
	for i := range s.root.NumPiles() {
		top, bare := s.top[i], bit.Of(s.covering[i] == 0)&bit.Of(s.top[i] >= s.bottom[i])
		leaves := bit.Of(s.set[top]&leaving != 0)
		s.dig.loss[i] = lossGrade(0)
		s.dig.stops[s.key[top]%engine.CardLimit] += uint8(bare &^ leaves)
		able |= uint16(bare&leaves) << i
	}
	for ; able != 0; able &= able - 1 {
		s.digPile(bits.TrailingZeros16(able), needed)
	}
}

func (s *analysis) digPile(pile int, needed engine.CardSet) {
	spare, loss, top := *s.p.Spare(), 0, s.top[pile]+1
	for top > s.bottom[pile] {
		c := s.Card[top-1]
		used := s.rules.key[c] % engine.CardLimit
		if needed.Has(c) { // it goes home, and so is a parent no more
			needed, used = needed|c.Set()<<1, s.rules.child[c]%engine.CardLimit
		} else if spare[used] <= 0 {
			s.dig.stops[used]++
			break
		}
		spare[used]--
		loss += bit.Of(spare[used] == 0)
		if top--; top > s.bottom[pile] {
			c, standing := s.Card[top-1], s.Standing[top-1]
			offered := s.rules.child[c] % engine.CardLimit
			spare[offered]++
			loss -= bit.Of(spare[offered] == 1)
			s.dig.parents[offered]++
			s.toSuit(c, digCard.At3(standing.Role(), standing.Distance(), int(max(lossGrade(loss), 1))))
		}
	}
	s.dig.depth[pile], s.dig.loss[pile] = s.top[pile]+1-top, lossGrade(loss)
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
func (s *analysis) dugPile(at cursor, pile, cover int) cursor {
	pile %= engine.MaxPiles
	bottom, top, depth := s.bottom[pile], s.top[pile], s.dig.depth[pile]
	stop := s.Card[top-depth]
	at = s.add(at, digDepth.At3(feature.Clip(int(depth), digDepths), stop.Rank(), int(s.dig.loss[pile])))
	at = s.add(at, digStop.At4(feature.Clip(int(depth), upToThree), stop.Rank(),
		feature.Clip(int(s.dig.parents[s.key[top-depth]%engine.CardLimit]), upToTwo), bit.Of(cover > 0))) - cursor(bit.Of(stop == engine.NoCard))
	starts := &s.waves.starts[pile]
	*(*[numWaves]uint16)(s.input[at%maxLen:]) = starts.features
	at += cursor(starts.n)
	if cover > 0 {
		// Of two that are as urgent, the higher counts.
		const depthBits = 8
		first := distances << depthBits
		for i := bottom; i <= top; i++ {
			first = min(first, int(s.Standing[i].Urgency())<<depthBits|int(top-i))
		}
		at = s.add(at, coverUrgent.At4(cover, int(feature.UrgencyGrade[uint8(first>>depthBits)]),
			feature.Clip(int(uint8(first)), upToThree), s.reach(s.Card[top])))
	}
	if king := s.king[top]; king > bottom {
		s.underKings(kingTerms, king, bottom)
	}
	return at
}

var kingTerms = terms(func(g grades) feature.Quad { return feature.Pack(underKing.At3(g.role, g.distance, 0)) })

// underKings gives the suits the cards beneath a King. Of those above a card, the one counts that takes most effort to send home.
func (s *analysis) underKings(t *cardTerms, i, bottom uint8) {
	for suit, effort := s.Card[i].Suit(), s.Effort[i]; i > bottom; {
		i--
		c := s.Card[i]
		s.toSuit(c, int(t.standing[s.Standing[i]])+2*int(effort)+bit.Of(suit == c.Suit()))
		if c.Rank() == engine.King && s.Effort[i] > effort {
			suit, effort = c.Suit(), s.Effort[i]
		}
	}
}

// dugKey adds what the dig says of a key, and which keys of the two ranks on each side are open.
func (s *analysis) dugKey(at cursor, key engine.Card, spare int) cursor {
	const belowKing = 1<<engine.King - 1
	// Any suit builds here, so a key is a rank. The shifts bring that of two ranks lower to bit 0.
	open := s.p.OpenKeys() & belowKing
	rank, around := key.Rank()-1, int((open<<2>>key)%ladders)
	at = s.add(at, keyLadder.At3(rank, around, feature.Clip(spare, upToTwo)))
	return s.add(at, keyDig.At4(rank, feature.Clip(int(s.dig.parents[key]), upToThree),
		feature.Clip(int(s.dig.stops[key]), upToThree), feature.Clip(spare, upToTwo)))
}
