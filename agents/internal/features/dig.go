package features

import "github.com/patience/patience/engine"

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
func (s *survey) digPiles() {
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
			c.king = 1 + 2*king.effort + uint8(flag(king.card.Suit() == c.card.Suit()))
		}
		if c.card.Rank() == engine.King && (king == nil || c.effort > king.effort) {
			king = c
		}
	}
}

func (s *survey) digPile(i int, pile []standing) {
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
		loss += flag(spare[used] == 0)
		if j--; j >= 0 {
			offered := pile[j].childKey % engine.CardLimit
			spare[offered]++
			loss -= flag(spare[offered] == 1)
			s.dig.parents[offered]++
			pile[j].dug = max(lossGrade(loss), 1)
		}
	}
	s.dig.depth[i], s.dig.loss[i] = uint8(len(pile)-1-j), lossGrade(loss)
}

// dugPile adds what the dig and the waves say of a pile that has fixed cards.
func (s *survey) dugPile(out list, i int, pile []standing, cover int) list {
	depth, stopRank := int(s.dig.depth[i]), 0
	if depth < len(pile) {
		stop := &pile[len(pile)-1-depth]
		stopRank = stop.card.Rank()
		out = out.add(digStop.at4(min(depth, 3), stopRank, min(int(s.dig.parents[stop.key%engine.CardLimit]), 2), flag(cover > 0)))
	}
	out = out.add(digDepth.at3(min(depth, 5), stopRank, int(s.dig.loss[i])))
	var wave uint8
	urgent, urgentDepth := uint8(distances), 0
	for j := len(pile) - 1; j >= 0; j-- {
		c := &pile[j]
		if c.wave != wave {
			wave, out = c.wave, out.add(waveStart.at3(c.card.Rank()-1, int(c.wave), min(j, 3)))
		}
		if c.urgency() < urgent {
			urgent, urgentDepth = c.urgency(), len(pile)-1-j
		}
	}
	if cover > 0 {
		out = out.add(coverUrgent.at4(cover, int(urgencyGrade[urgent]), min(urgentDepth, 3), s.reach(&pile[len(pile)-1])))
	}
	return out
}

// dugCard adds what they say of a card in the tableau.
func (s *survey) dugCard(out list, c *standing) list {
	role, distance := int(c.role), int(c.distance)
	if c.place < inPile {
		spare := int(s.p.Spare()[c.childKey%engine.CardLimit])
		return out.add(looseCard.at4(role, distance, min(max(spare, 0), 3), int(c.place)))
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
func (s *survey) dugKey(out list, key engine.Card, spare int) list {
	const belowKing = 1<<engine.King - 1
	rank, around := key.Rank()-1, int(s.p.OpenKeys()&belowKing<<2>>key&31)
	out = out.add(keyLadder.at3(rank, around, min(spare, 2)))
	return out.add(keyDig.at4(rank, min(int(s.dig.parents[key]), 3), min(int(s.dig.stops[key]), 3), min(spare, 2)))
}
