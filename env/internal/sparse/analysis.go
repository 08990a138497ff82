package sparse

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// An analysis works out how each card that is not home stands: how hard it is to get
// at, how far it is from its foundation, and how near a parent is.
//
// It takes 2 to get past a head, more for a King, and 1 for a card that must move singly. A
// card's cost is 1 more than it takes to uncover it.
type analysis struct {
	v              *engine.View
	phase, empties int
	// waste and stock are the cards that are face up there. One that has been drawn but not turned
	// counts among the unseen.
	waste, stock []engine.Card
	kingCosts    [engine.NumSuits]uint8

	// The cards are the tableau pile by pile, the waste, the known stock and the
	// unseen cards. Piles and waste are listed from the bottom up.
	feature.Cards
	cost [256]uint8 // what it takes to uncover a card
	runs [256]uint8 // of a tableau card: the length of the run that it heads, or 0
	seen uint8      // the cards before the unseen ones
	n    uint8

	// slots holds, by key, where a tableau card lies that could take such a child. Each of four
	// depths has 16 bits, one for each pile, so the lowest bit is the nearest parent.
	slots [engine.CardLimit]uint64
	// heads counts, by key, the tableau cards that are not on a parent.
	heads [engine.CardLimit]uint8
	// waiting counts, by key, the cards in the waste and the stock.
	waiting [engine.CardLimit]uint8
	// spare holds the cards that have a parent in the waste or the stock.
	spare engine.CardSet

	// Describing the cards gives the forecast's totals: heads that stay, and waste cards that stay or wait.
	stuck, stranded, delayed int
}

// The costs of the waste's cards rise with depth up to maxWasteCost, from steepWasteCost on only an
// eighth as fast, and up to maxRedealCost while a redeal is left. In the stock, drawsToACost cost 1.
const (
	maxWasteCost   = 120
	steepWasteCost = 14
	maxRedealCost  = 8
	drawsToACost   = 6
)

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
	costGrade   = feature.Grades(1, 2, 3, 5, 7, 10, 14)
	redealGrade = feature.Grades(2, 4, 8)
	reachGrade  = feature.Grades(1, 3, 7)
	effortGrade = feature.GradeEfforts(1, 3, 6, 11, 19, 31, 50)
)

func (s *analysis) look(v *engine.View) {
	s.v, s.waste, s.stock = v, faceUp(v.Waste()), faceUp(v.KnownStock())
	s.phase, s.empties = feature.Phase(v.RedealsLeft(), v.Hidden(), v.StockLen()), bits.OnesCount16(v.EmptyPiles())
	for suit := range engine.Suit(engine.NumSuits) {
		high, _ := v.Foundations(suit)
		s.kingCosts[suit] = bit.If(!v.FillsAny(), feature.KingCost(high))
	}
	for i := range v.NumPiles() {
		s.takePile(i)
	}
	s.takeTalon()
	s.Route(v, new(v.HomeCopies()), &effortGrade)
	foresee(&s.Outcome, v, s.waste, s.stock)
}

func faceUp(cards []engine.Card) []engine.Card {
	for len(cards) > 0 && cards[len(cards)-1] == engine.FaceDown {
		cards = cards[:len(cards)-1]
	}
	return cards
}

// note lists a card at an index, given what it takes to uncover it.
func (s *analysis) note(index uint8, c engine.Card, uncover, place uint8) {
	s.Note(index, c, uncover+1, place)
	s.Card[index], s.cost[index] = c, uncover
}

func (s *analysis) takePile(i int) {
	v, pile := s.v, s.v.Pile(i)
	single := uint8(bit.Of(!v.RunMoves()))
	cost := uint8(0)
	for top := len(pile) - 1; top >= 0; {
		c := pile[top]
		s.slots[v.ChildKey(c)] |= 1 << ((16*reachGrade[cost] + uint8(i)) % 64)
		s.note(s.n+uint8(top), c, cost, inTableau+costGrade[cost])
		j := top
		for j > 0 && v.Fits(c, pile[j-1]) {
			j--
			c = pile[j]
			cost += single
			s.note(s.n+uint8(j), c, cost+1-single, inTableau+costGrade[cost+1-single])
		}
		s.runs[s.n+uint8(j)] = uint8(top - j + 1)
		s.heads[v.Key(c)]++
		cost += s.headCost(c)
		top = j - 1
	}
	s.n += uint8(len(pile))
}

// headCost returns the cost of getting past c where it lies on no parent.
func (s *analysis) headCost(c engine.Card) uint8 {
	return 2 + bit.If(c.Rank() == engine.King, s.kingCosts[c.Suit()])
}

func (s *analysis) takeTalon() {
	v := s.v
	cards := v.UnseenCards()
	note := func(index uint8, c engine.Card, cost, place uint8) {
		s.note(index, c, cost, place)
		s.waiting[v.Key(c)]++
		cards |= c.Set()
	}
	waste, cost := s.waste, uint8(min(2*(len(v.Waste())-len(s.waste)), maxWasteCost))
	for j := len(waste) - 1; j >= 0; j-- {
		if c := waste[j]; v.RedealsLeft() > 0 {
			note(s.n+uint8(j), c, cost, inRedeal+redealGrade[cost])
			cost = min(cost+2, maxRedealCost)
		} else {
			note(s.n+uint8(j), c, min(cost, steepWasteCost+cost/8), inWaste+feature.WasteGrade[cost])
			cost = min(cost+s.headCost(c), maxWasteCost)
		}
	}
	n := s.n + uint8(len(waste))
	for j, c := range s.stock {
		note(n, c, 2+uint8(j)/drawsToACost, inStock+feature.StockGrade[uint8(j)])
		n++
	}
	s.seen = n
	for _, copies := range v.UnseenCopies() {
		for cost := uint8(3 + v.Hidden()/12); copies != 0; copies &= copies - 1 {
			note(n, copies.First(), cost, inUnseen)
			n++
		}
	}
	s.n, s.spare = n, v.Children(cards)
}

// Masks of [analysis.slots].
const (
	firstPile = 0x0001_0001_0001_0001
	allPiles  = 1<<64 - 1
)

// reach grades the nearest free parent of c in the piles that the mask allows.
func (s *analysis) reach(c engine.Card, piles uint64) int {
	// With no bit set the count is 64, which gives spareParent.
	depth := bits.TrailingZeros64(s.slots[s.v.Key(c)]&piles) / engine.MaxPiles
	worse := bit.Of(!s.spare.Has(c)) + bit.Of(c.Rank() == engine.King)
	return depth + bit.Of(depth == spareParent)*worse
}
