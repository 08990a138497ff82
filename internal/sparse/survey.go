package sparse

import "github.com/patience/patience/engine"

// A survey works out how each card that is not home stands: how hard it is to get
// at, how far it is from its foundation, and how near a parent is.
//
// A card's cost is a rough count of the work to uncover it: 2 for each break in
// sequence above it, more for a King, and 1 for a card that must move singly.
type survey struct {
	v *engine.View
	// cards lists the tableau pile by pile, the waste, the known stock and the
	// unseen cards. Piles and waste are listed from the bottom up.
	cards [128]standing
	n     int

	nearest [engine.CardLimit]uint16 // by card, the least of cost<<8 | index in cards
	dearest [engine.CardLimit]uint8  // by card, the greatest cost
	// way[0] is the way home of a card's nearer copy, way[1] that of its last.
	way [engine.CardLimit][2]wayHome

	slots [engine.CardLimit]slots // by key
	// spare holds the keys that have a parent in the waste or the stock.
	spare engine.CardSet
}

type standing struct {
	card  engine.Card
	cost  uint8
	place uint8 // one of numPlaces
	head  bool  // in the tableau, and not on a parent
}

type wayHome struct {
	role     uint8 // one of numRoles
	distance uint8 // ranks above its foundation, less one
	effort   uint8 // the summed cost of the cards that go home before it, graded
	_        uint8
}

// The roles of a copy of a card.
const (
	nearer  = iota // the cheaper of two, or the only one in a single deck
	farther        // the dearer of two
	last           // its twin is home
	numRoles
)

// slots describes the tableau cards that could take a child with a given key.
type slots struct {
	count  uint8
	heads  uint8 // the cards with the key that lie in the tableau and want one
	best   uint8 // the reach of the cheapest, counted down from noParent
	pile   uint8 // where that one lies
	second uint8 // the same for the cheapest in any other pile
}

// Places grade where a card lies and how deep.
const (
	inTableau = 0             // 8 grades of cost
	inWaste   = inTableau + 8 // 8 grades of depth, with no redeal left
	inRedeal  = inWaste + 8   // 4 grades of depth, with a redeal left
	inStock   = inRedeal + 4  // 6 grades of depth in a known stock
	inUnseen  = inStock + 6   // the stock's order is not known
	numPlaces = inUnseen + 1
)

// Reaches grade how near a card's nearest free parent is. From 0 to 3 it is in the
// tableau: on top, then ever deeper.
const (
	spareParent = 4 + iota // only in the waste or the stock
	noParent               // all are taken or home
	isKing
	numReaches
)

// grades returns a table of the number of bounds that each value reaches.
func grades(bounds ...int) (table [256]uint8) {
	for value := range table {
		for _, b := range bounds {
			if value >= b {
				table[value]++
			}
		}
	}
	return table
}

var (
	costGrade   = grades(1, 2, 3, 5, 7, 10, 14)
	wasteGrade  = grades(1, 2, 3, 5, 8, 12, 18)
	redealGrade = grades(1, 2, 5)
	stockGrade  = grades(1, 3, 7, 14, 24)
	reachGrade  = grades(1, 3, 7)
	effortGrade = grades(1, 3, 6, 11, 19, 31, 50)
)

func (s *survey) take(v *engine.View) {
	s.v = v
	for i := range s.nearest {
		s.nearest[i] = 0xffff
	}
	for i := range v.NumPiles() {
		s.takePile(i)
	}
	s.takeTalon()
	for suit := range engine.Suit(engine.NumSuits) {
		s.takeSuit(suit)
	}
}

func (s *survey) note(index int, c standing) {
	s.cards[index%len(s.cards)] = c
	i := c.card % engine.CardLimit
	s.nearest[i] = min(s.nearest[i], uint16(c.cost)<<8|uint16(index))
	s.dearest[i] = max(s.dearest[i], c.cost)
}

func (s *survey) takePile(i int) {
	v, pile := s.v, s.v.Pile(i)
	var cost, covered uint8
	free := true
	for j := len(pile) - 1; j >= 0; j-- {
		c := pile[j]
		head := j == 0 || !v.Fits(c, pile[j-1])
		s.note(s.n+j, standing{c, cost + covered, inTableau + costGrade[cost+covered], head})
		if free {
			s.slots[v.ChildKey(c)].add(noParent-reachGrade[cost], uint8(i))
		}
		switch free = head; {
		case head:
			s.slots[v.Key(c)].heads++
			cost, covered = cost+2, 0
			if c.Rank() == engine.King && !v.Fills(c-1) {
				high, _ := v.Foundations(c.Suit())
				cost += uint8(engine.King-high) / 2
			}
		case v.RunMoves():
			covered = 1
		default:
			cost++
		}
	}
	s.n += len(pile)
}

func (t *slots) add(nearness, pile uint8) {
	t.count++
	switch {
	case nearness > t.best:
		if pile != t.pile {
			t.second = t.best
		}
		t.best, t.pile = nearness, pile
	case pile != t.pile:
		t.second = max(t.second, nearness)
	}
}

func (s *survey) takeTalon() {
	v := s.v
	add := func(c engine.Card, cost int, place uint8) {
		s.note(s.n, standing{card: c, cost: uint8(cost), place: place})
		s.spare |= v.ChildKey(c).Set()
		s.n++
	}
	waste := v.Waste()
	for j, c := range waste {
		switch depth := uint8(len(waste) - 1 - j); {
		case c == engine.FaceDown: // it is among the unseen
		case v.RedealsLeft() > 0:
			add(c, min(2*int(depth), 8), inRedeal+redealGrade[depth])
		default:
			add(c, min(2*int(depth), 14+int(depth)/4), inWaste+wasteGrade[depth])
		}
	}
	for j, c := range v.KnownStock() {
		add(c, 2+j/6, inStock+stockGrade[uint8(j)])
	}
	cost := 3 + v.Hidden()/12
	for c := range v.UnseenCards().All() {
		for range v.Unseen(c) {
			add(c, cost, inUnseen)
		}
	}
}

func (s *survey) takeSuit(suit engine.Suit) {
	if !s.v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
		return
	}
	high, low := s.v.Foundations(suit)
	toHigh, toLow := 0, 0
	for rank := low + 1; rank <= engine.King; rank++ {
		c := engine.NewCard(rank, suit) % engine.CardLimit
		way := &s.way[c]
		way[1] = wayHome{role: farther, distance: uint8(rank - low - 1), effort: effortGrade[min(toLow, 255)]}
		toLow += 1 + int(s.dearest[c])
		if rank <= high {
			way[1].role = last
			way[0] = way[1]
			continue
		}
		way[0] = wayHome{role: nearer, distance: uint8(rank - high - 1), effort: effortGrade[min(toHigh, 255)]}
		toHigh += 1 + int(s.nearest[c]>>8)
	}
}

// wayOf returns the way home of the card at an index in s.cards.
func (s *survey) wayOf(index int, c engine.Card) wayHome {
	c %= engine.CardLimit
	which := 0
	if uint8(s.nearest[c]) != uint8(index) {
		which = 1
	}
	return s.way[c][which]
}

// reach grades the nearest free parent of c, leaving out those in the given pile.
func (s *survey) reach(c engine.Card, pile uint8) int {
	key := s.v.Key(c)
	t := &s.slots[key]
	nearness := t.best
	if t.pile == pile {
		nearness = t.second
	}
	switch {
	case nearness > 0:
		return int(noParent - nearness)
	case c.Rank() == engine.King:
		return isKing
	case s.spare.Has(key):
		return spareParent
	}
	return noParent
}
