package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// An analysis works out how each card that is not home stands: how hard it is to get
// at, how far it is from its foundation, and how near a parent is. With its methods in
// the other files, it is the twin of cardsAVX2.
//
// A card's cost is a rough count of the work to uncover it: 2 for each head
// above it, more for a King, and 1 for a card that must move singly.
type analysis struct {
	*scene
	v *engine.View
	// cards lists the tableau pile by pile, the waste, the known stock and the
	// unseen cards. Piles and waste are listed from the bottom up.
	cards [128]standing
	seen  int // the cards before the unseen ones
	n     int
	// copies holds, by card, cost<<8 | index in cards for each copy, plus present.
	copies [engine.CardLimit]uint32

	// slots holds, by key, where a tableau card lies that could take such a child:
	// bit 16×reach + pile.
	slots [engine.CardLimit]uint64
	// heads counts, by key, the tableau cards that are not on a parent.
	heads [engine.CardLimit]uint8
	// waiting counts, by key, the cards in the waste and the stock.
	waiting [engine.CardLimit]uint8
	// spare holds the cards that have a parent in the waste or the stock.
	spare engine.CardSet
}

const present = 1 << 7

// The costs of the waste's cards rise with depth up to maxWasteCost, from steepWasteCost on only an
// eighth as fast, and up to maxRedealCost while a redeal is left. In the stock, drawsToACost cost 1.
const (
	maxWasteCost   = 120
	steepWasteCost = 14
	maxRedealCost  = 8
	drawsToACost   = 6
)

type standing struct {
	card     engine.Card
	cost     uint8
	place    uint8 // one of numPlaces
	run      uint8 // in the tableau: the length of the run that it heads, or 0
	role     uint8 // one of grade.Roles
	distance uint8 // ranks above its foundation, less one
	effort   uint8 // the summed cost of the cards that go home before it, graded
	fate     uint8 // see forecast
}

// Places grade where a card lies and how deep.
const (
	inTableau = 0             // 8 grades of cost
	inWaste   = inTableau + 8 // 8 grades of depth, with no redeal left
	inRedeal  = inWaste + 8   // 4 grades of depth, with a redeal left
	inStock   = inRedeal + 4  // 6 grades of depth in a known stock
	inUnseen  = inStock + 6   // 3 grades of reach; the stock's order is not known
	numPlaces = inUnseen + 3
)

// Reaches grade how near a card's nearest free parent is. From 0 to 3 it is in the
// tableau: on top, then ever deeper.
const (
	spareParent = 4 + iota // only in the waste or the stock
	noParent               // all are taken or home
	isKing
	numReaches
)

var (
	costGrade   = grade.Table(1, 2, 3, 5, 7, 10, 14)
	wasteGrade  = grade.Table(2, 4, 6, 10, 16, 26, 44)
	redealGrade = grade.Table(2, 4, 8)
	stockGrade  = grade.Table(1, 3, 7, 14, 24)
	reachGrade  = grade.Table(1, 3, 7)
	effortGrade = grade.Table(1, 3, 6, 11, 19, 31, 50)
)

func (s *analysis) take() {
	v := s.v
	for i := range v.NumPiles() {
		s.takePile(i)
	}
	s.takeTalon()
	for suit := range engine.Suit(engine.NumSuits) {
		s.takeSuit(suit)
	}
}

func (s *analysis) at(index int) *standing { return &s.cards[index&(len(s.cards)-1)] }

func (s *analysis) note(index int, c engine.Card, cost, place uint8) {
	t := s.at(index)
	t.card, t.cost, t.place = c, cost, place
	copies := &s.copies[c%engine.CardLimit]
	*copies = *copies<<16 | uint32(cost)<<8 | present | uint32(index)
}

func (s *analysis) takePile(i int) {
	v, pile := s.v, s.v.Pile(i)
	single := uint8(grade.Bit(!v.RunMoves()))
	cost := uint8(0)
	for top := len(pile) - 1; top >= 0; {
		c := pile[top]
		s.slots[v.ChildKey(c)] |= 1 << ((16*reachGrade[cost] + uint8(i)) % 64)
		s.note(s.n+top, c, cost, inTableau+costGrade[cost])
		j := top
		for j > 0 && v.Fits(c, pile[j-1]) {
			j--
			c = pile[j]
			cost += single
			s.note(s.n+j, c, cost+1-single, inTableau+costGrade[cost+1-single])
		}
		head := s.at(s.n + j)
		head.run, head.fate = uint8(top-j+1), s.fates.piles[i][j]
		s.heads[v.Key(c)]++
		cost += s.headCost(c)
		top = j - 1
	}
	s.n += len(pile)
}

// headCost returns the cost of getting past c where it lies on no parent.
func (s *analysis) headCost(c engine.Card) uint8 {
	return 2 + s.kingCosts[c.Suit()]*uint8(grade.Bit(c.Rank() == engine.King))
}

func (s *analysis) takeTalon() {
	v := s.v
	cards := v.UnseenCards()
	note := func(index int, c engine.Card, cost, place uint8) {
		s.note(index, c, cost, place)
		s.waiting[v.Key(c)]++
		cards |= c.Set()
	}
	waste, cost := v.Waste()[:s.waste], s.wasteCost
	for j := len(waste) - 1; j >= 0; j-- {
		if c := waste[j]; v.RedealsLeft() > 0 {
			note(s.n+j, c, cost, inRedeal+redealGrade[cost])
			cost = min(cost+2, maxRedealCost)
		} else {
			note(s.n+j, c, min(cost, steepWasteCost+cost/8), inWaste+wasteGrade[cost])
			cost = min(cost+s.headCost(c), maxWasteCost)
		}
	}
	n := s.n + len(waste)
	for j, c := range v.KnownStock()[:s.stock] {
		note(n, c, 2+uint8(j)/drawsToACost, inStock+stockGrade[uint8(j)])
		n++
	}
	for i, fate := range s.fates.talon[:n-s.n] {
		s.at(s.n + i).fate = fate
	}
	s.seen = n
	for c := range v.UnseenCards().All() {
		for range v.Unseen(c) {
			note(n, c, s.unseenCost, inUnseen)
			n++
		}
	}
	s.n, s.spare = n, v.Children(cards)
}

func (s *analysis) takeSuit(suit engine.Suit) {
	if !s.v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
		return
	}
	set := func(copy uint16, role, distance int, effort *int) {
		t := s.at(int(copy))
		t.role, t.distance, t.effort = uint8(role), uint8(distance), effortGrade[uint8(min(*effort, 255))]
		*effort += 1 + int(copy>>8)
	}
	high, low := s.v.Foundations(suit)
	toHigh, toLow := 0, 0
	for rank := low + 1; rank <= engine.King; rank++ {
		copies := s.copies[engine.NewCard(rank, suit)%engine.CardLimit]
		switch a, b := uint16(copies), uint16(copies>>16); {
		case rank <= high:
			set(a, grade.Last, rank-low-1, &toLow)
		case b == 0:
			set(a, grade.Nearer, rank-high-1, &toHigh)
		default:
			set(min(a, b), grade.Nearer, rank-high-1, &toHigh)
			set(max(a, b), grade.Farther, rank-low-1, &toLow)
		}
	}
}

// Masks of [analysis.slots].
const (
	firstPile = 0x0001_0001_0001_0001
	allPiles  = 1<<64 - 1
)

// reach grades the nearest free parent of c in the piles that the mask allows.
func (s *analysis) reach(c engine.Card, piles uint64) int {
	depth := bits.TrailingZeros64(s.slots[s.v.Key(c)]&piles) >> 4
	return depth + depth>>2*(grade.Bit(!s.spare.Has(c))+grade.Bit(c.Rank() == engine.King))
}
