package features

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// A dig counts how far each pile could be cleared if no other were touched: its cards use up
// spare parents or go home, and each card beneath is a new parent. Like the forecast, it plays
// no moves and compares no choices.
type dig struct {
	// By pile, the cards that leave, and the graded loss of keys with a spare parent.
	depth, loss [engine.MaxPiles]uint8
	// By key, the parents that digs uncover, and the cards at which they stop.
	parents, stops [engine.CardLimit]uint8
}

// losses is the number of grades of a loss of open keys, from a gain of two to a loss of two.
const losses = 5

func lossGrade(loss int) uint8 { return uint8(min(max(loss, -2), 2) + 2) }

// digPiles fills in the dig, and what each fixed card lies under.
func (s *analysis) digPiles() {
	s.dig = dig{}
	for i := range s.rules.NumPiles() {
		pile := s.cards[s.bottom[i]:s.bottom[i+1]]
		markKings(pile)
		if s.dig.loss[i] = lossGrade(0); s.covering[i] == 0 && len(pile) > 0 {
			s.digPile(i, pile)
		}
	}
}

// markKings gives each card the King above it that takes most effort to send home.
func markKings(pile []standing) {
	var king *standing
	for j := len(pile) - 1; j >= 0; j-- {
		c := &pile[j]
		if c.dug, c.king = 0, 0; king != nil {
			c.king = 1 + 2*king.effort + uint8(grade.Bit(king.card.Suit() == c.card.Suit()))
		}
		if c.card.Rank() == engine.King && (king == nil || c.effort > king.effort) {
			king = c
		}
	}
}

func (s *analysis) digPile(i int, pile []standing) {
	spare, needed, loss := *s.p.Spare(), s.tree.Needed(s.p), 0
	j := len(pile) - 1
	for j >= 0 {
		c := &pile[j]
		used := c.key % engine.CardLimit
		if needed.Has(c.card) {
			needed, used = needed|c.card.Set()<<1, c.childKey%engine.CardLimit
		} else if spare[used] <= 0 {
			s.dig.stops[used]++
			break
		}
		spare[used]--
		loss += grade.Bit(spare[used] == 0)
		if j--; j >= 0 {
			offered := pile[j].childKey % engine.CardLimit
			spare[offered]++
			loss -= grade.Bit(spare[offered] == 1)
			s.dig.parents[offered]++
			pile[j].dug = max(lossGrade(loss), 1)
		}
	}
	s.dig.depth[i], s.dig.loss[i] = uint8(len(pile)-1-j), lossGrade(loss)
}

const (
	digDepths = 6           // the cards that leave a pile
	ladders   = 1 << 5      // which are open of a key and the two on each side of it
	kingsOver = 2 * efforts // see standing.king
)

var (
	// Of a pile, with the card at which its dig stops.
	digDepth    = declare(digDepths, ranksOrNone, losses)
	digStop     = declare(upToThree, ranksOrNone, upToTwo, yesOrNo) // the parents that other digs find, and whether the pile is covered
	waveStart   = declare(ranks, numWaves, upToThree)               // of its first card to leave in a wave, and the cards beneath that
	coverUrgent = declare(covers, urgencies, upToThree, reaches)    // of its most urgent card and that one's depth, and the top card's reach
	// Of a card in the tableau.
	looseCard = declare(grade.Roles, distances, upToThree, yesOrNo) // spare parents of its children, and whether it is frozen
	digCard   = declare(grade.Roles, distances, losses)
	underKing = declare(grade.Roles, distances, kingsOver)
	waveCard  = declare(grade.Roles, distances, numWaves)
	// Of a key, with its spare parents.
	keyLadder = declare(ranks, ladders, upToTwo)
	keyDig    = declare(ranks, upToThree, upToThree, upToTwo) // the parents that digs uncover, and the digs that stop at it
)

// dugPile adds what the dig and the waves say of a pile that has fixed cards.
func (s *analysis) dugPile(out list, i int, pile []standing, cover int) list {
	depth, stopRank := int(s.dig.depth[i]), 0
	if depth < len(pile) {
		stop := &pile[len(pile)-1-depth]
		stopRank = stop.card.Rank()
		out = out.add(digStop.at4(grade.Clip(depth, upToThree), stopRank,
			grade.Clip(int(s.dig.parents[stop.key%engine.CardLimit]), upToTwo), grade.Bit(cover > 0)))
	}
	out = out.add(digDepth.at3(grade.Clip(depth, digDepths), stopRank, int(s.dig.loss[i])))
	var wave uint8
	urgent, urgentDepth := uint8(distances), 0
	for j := len(pile) - 1; j >= 0; j-- {
		c := &pile[j]
		if c.wave != wave {
			wave, out = c.wave, out.add(waveStart.at3(c.card.Rank()-1, int(c.wave), grade.Clip(j, upToThree)))
		}
		if c.urgency() < urgent {
			urgent, urgentDepth = c.urgency(), len(pile)-1-j
		}
	}
	if cover > 0 {
		out = out.add(coverUrgent.at4(cover, int(urgencyGrade[urgent]),
			grade.Clip(urgentDepth, upToThree), s.reach(&pile[len(pile)-1])))
	}
	return out
}

// dugCard adds what they say of a card in the tableau.
func (s *analysis) dugCard(out list, c *standing) list {
	role, distance := int(c.role), int(c.distance)
	if c.place < inPile {
		spare := int(s.p.Spare()[c.childKey%engine.CardLimit])
		return out.add(looseCard.at4(role, distance, grade.Clip(max(spare, 0), upToThree), int(c.place)))
	}
	if c.dug > 0 {
		out = out.add(digCard.at3(role, distance, int(c.dug)))
	}
	if c.king > 0 {
		out = out.add(underKing.at3(role, distance, int(c.king)-1))
	}
	return out.add(waveCard.at3(role, distance, int(c.wave)))
}

// dugKey adds what the dig says of a key, and which keys of the two ranks on each side are open.
func (s *analysis) dugKey(out list, key engine.Card, spare int) list {
	const belowKing = 1<<engine.King - 1
	rank, around := key.Rank()-1, int(s.p.OpenKeys()&belowKing<<2>>key%ladders)
	out = out.add(keyLadder.at3(rank, around, grade.Clip(spare, upToTwo)))
	return out.add(keyDig.at4(rank, grade.Clip(int(s.dig.parents[key]), upToThree),
		grade.Clip(int(s.dig.stops[key]), upToThree), grade.Clip(spare, upToTwo)))
}
