package grouped

import (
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
	// By the index of a fixed card: the loss at which a dig uncovers it, or 0.
	lossAt [feature.MaxCards]uint8
	// By the same: 1 + twice the effort of a King above it, + 1 if that is of its suit; or 0.
	kingOver [feature.MaxCards]uint8
}

// losses is the number of grades of a loss of open keys, from a gain of two to a loss of two.
const losses = 5

func lossGrade(loss int) uint8 { return uint8(min(max(loss, -2), 2) + 2) }

// digPiles fills in the dig, and what each fixed card lies under.
func (s *analysis) digPiles() {
	s.dig = dig{}
	for i := range s.rules.NumPiles() {
		pile := s.cards[s.bottom[i]:s.bottom[i+1]]
		markKings(s.dig.kingOver[s.bottom[i]:], pile)
		s.dig.loss[i] = lossGrade(0)
		if s.covering[i] == 0 && len(pile) > 0 {
			s.digPile(i, pile)
		}
	}
}

// markKings gives each card the King above it that takes most effort to send home.
func markKings(marks []uint8, pile []feature.Card) {
	var king *feature.Card
	for j := len(pile) - 1; j >= 0; j-- {
		c := &pile[j]
		if king != nil {
			marks[j] = 1 + 2*king.Effort + uint8(bit.Of(king.Suit() == c.Suit()))
		}
		if c.Rank() == engine.King && (king == nil || c.Effort > king.Effort) {
			king = c
		}
	}
}

func (s *analysis) digPile(i int, pile []feature.Card) {
	spare, needed, loss := *s.p.Spare(), s.tree.Needed(s.p), 0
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
			s.dig.lossAt[int(s.bottom[i])+j] = max(lossGrade(loss), 1)
		}
	}
	s.dig.depth[i], s.dig.loss[i] = uint8(len(pile)-1-j), lossGrade(loss)
}

const (
	digDepths = 6           // the cards that leave a pile
	ladders   = 1 << 5      // which are open of a key and the two on each side of it
	kingsOver = 2 * efforts // see dig.kingOver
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
	var wave uint8
	urgent, urgentDepth := uint8(distances), 0
	for j := len(pile) - 1; j >= 0; j-- {
		c := &pile[j]
		if own := s.waves.of[int(s.bottom[i])+j]; own != wave {
			wave, out = own, out.add(waveStart.At3(c.Rank()-1, int(own), feature.Clip(j, upToThree)))
		}
		if c.Urgency() < urgent {
			urgent, urgentDepth = c.Urgency(), len(pile)-1-j
		}
	}
	if cover > 0 {
		out = out.add(coverUrgent.At4(cover, int(feature.UrgencyGrade[urgent]),
			feature.Clip(urgentDepth, upToThree), s.reach(&pile[len(pile)-1])))
	}
	return out
}

// dugCard adds what they say of the tableau's card at an index.
func (s *analysis) dugCard(out list, index int) list {
	c := s.cards.At(index)
	role, distance := int(c.Role), int(c.Distance)
	if c.Place < inPile {
		spare := int(s.p.Spare()[c.ChildKey%engine.CardLimit])
		return out.add(looseCard.At4(role, distance, feature.Clip(max(spare, 0), upToThree), int(c.Place)))
	}
	if loss := s.dig.lossAt[index]; loss > 0 {
		out = out.add(digCard.At3(role, distance, int(loss)))
	}
	if king := s.dig.kingOver[index]; king > 0 {
		out = out.add(underKing.At3(role, distance, int(king)-1))
	}
	return out.add(waveCard.At3(role, distance, int(s.waves.of[index])))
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
