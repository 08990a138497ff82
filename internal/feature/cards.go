package feature

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// Cards lists the copies of the cards that are not home, and how each stands. An index is a byte, and each
// field has an array of its own, since then one instruction reads it.
type Cards struct {
	Card [256]engine.Card
	// Place grades where a card lies. Each set of features has its own way to reckon it.
	Place    [256]uint8
	Standing [256]Standing
	Effort   [256]uint8 // the summed cost of the cards that its distance counts, graded
	Outcome  [256]uint8 // what a forecast makes of it
	// BySuit lists the indices suit after suit, each up to its SuitEnd, and the cards of a suit by rank.
	BySuit  [256]uint8
	SuitEnd [engine.NumSuits]uint8

	// copies holds, for each card, the two that were noted last, the later in the low half. The high byte
	// of each is its cost and the low byte its index, so of two the less is the cheaper.
	copies [256]uint32
}

// A Standing is a card's role and its distance.
type Standing uint8

const roleUnit = 16

// Role returns one of [Roles].
func (s Standing) Role() int { return int(s / roleUnit) }

// Distance returns the number of cards of its suit that must go to its foundation before the card.
func (s Standing) Distance() int { return int(s % roleUnit) }

// The roles of a card. With two decks, the copy that costs less is meant for the higher of its
// suit's two foundations, and the other for the lower.
const (
	Nearer  = iota // the easier of two to get at, or the only one in a single deck
	Last           // its twin is home
	Farther        // the harder of two to get at
	Roles
)

// Urgency is the card's distance, or more than any distance if its twin is wanted first.
func (s Standing) Urgency() uint8 { return uint8(s &^ (Last * roleUnit)) }

// The outcomes of a card that lies in a pile, or in a waste that will not be turned over.
const (
	Stays      = iota // it never leaves
	LeavesNow         // before the next draw
	LeavesSoon        // within SoonDraws
	LeavesLate
	Leavings
)

// SoonDraws is the most draws after which a card that leaves does so soon.
const SoonDraws = 8

// The outcomes of a card that will be drawn, besides [Stays].
const (
	Waits      = iota + 1 // it leaves the waste, but not at once
	FindsPlace            // on a parent or in a space
	GoesHome
)

// Note notes the copy of c that is listed at an index. Its cost is a rough count of the work to uncover and play it.
func (s *Cards) Note(index uint8, c engine.Card, cost, place uint8) {
	s.Place[index] = place
	s.copies[c] = s.copies[c]<<16 | uint32(cost)<<8 | uint32(index)
}

// maxEffort is more than the costs of a suit's cards can sum to.
const maxEffort = 4096

// Efforts holds the grade of each sum of costs.
type Efforts [maxEffort]uint8

// GradeEfforts is [Grades] for efforts.
func GradeEfforts(bounds ...int) (table Efforts) {
	grades := Grades(bounds...)
	for effort := range table {
		table[effort] = grades[min(effort, len(grades)-1)]
	}
	return table
}

// Route gives each card its standing and effort, once all have been noted.
func (s *Cards) Route(rules *engine.View, home *engine.Copies, effortGrade *Efforts) {
	var n uint8
	for suit := range engine.Suit(engine.NumSuits) {
		high, low, toLow := home[0].Height(suit), home[1].Height(suit), uint32(0)
		last := engine.NewCard(high, suit)
		switch king := engine.NewCard(engine.King, suit); {
		case !rules.Cards().Has(king):
		case rules.Decks() == 1:
			n, _ = s.routeSingles(n, last, king, Nearer*roleUnit, effortGrade)
		default:
			n, toLow = s.routeSingles(n, engine.NewCard(low, suit), last, Last*roleUnit, effortGrade)
			n = s.routePairs(n, last, Standing(Farther*roleUnit+high-low), toLow, effortGrade)
		}
		s.SuitEnd[suit] = n
	}
}

// routeSingles routes the cards after c and up to last, of each of which one copy is left. It returns their cost.
func (s *Cards) routeSingles(n uint8, c, last engine.Card, standing Standing, effortGrade *Efforts) (_ uint8, effort uint32) {
	for ; c < last; n++ {
		c++
		only := s.copies[c]
		i := uint8(only)
		s.Standing[i], s.Effort[i], s.BySuit[n] = standing, effortGrade[effort%maxEffort], i
		standing, effort = standing+1, effort+uint32(uint16(only)>>8)
	}
	return n, effort
}

// routePairs routes the rest of c's suit, of which both copies are left, given how the first farther one stands.
func (s *Cards) routePairs(n uint8, c engine.Card, farther Standing, toLow uint32, effortGrade *Efforts) uint8 {
	for toHigh, nearer := uint32(0), Standing(Nearer*roleUnit); c.Rank() < engine.King; n += 2 {
		c++
		a, b := s.copies[c]>>16, uint32(uint16(s.copies[c]))
		swap := bit.If(a > b, a^b) // min and max would be compiled to branches here
		a, b = a^swap, b^swap
		i, j := uint8(a), uint8(b)
		s.Standing[i], s.Effort[i], s.BySuit[n] = nearer, effortGrade[toHigh%maxEffort], i
		s.Standing[j], s.Effort[j], s.BySuit[n+1] = farther+nearer, effortGrade[toLow%maxEffort], j
		nearer, toHigh, toLow = nearer+1, toHigh+a>>8, toLow+b>>8
	}
	return n
}

// KingCost returns how much more it costs to get past a King that cannot move to a space, given
// the height of its suit's higher foundation.
func KingCost(high int) uint8 { return uint8(engine.King-high) / 2 }

// Beneath sums up the cards that lie under a card. Each rank of each suit has four bits, which are the [Cover] of such a card.
type Beneath [engine.NumSuits]uint64

// A Cover says which cards of its own suit a card lies above.
type Cover uint8

// The covers. Each has the bits of those before it, so that of several cards is their union.
const (
	overLower  Cover = 1 // a copy of a lower card
	overNearer Cover = 3 // its nearer copy
	OverAll    Cover = 7 // every copy of it that is left

	// In a [Beneath], a card's twin has this bit as well.
	overTwin = 8
)

// Cover returns that of a higher card of the suit, which lies above this one and not its twin.
func (s Standing) Cover() Cover { return roleCovers[s/roleUnit] }

var roleCovers = [16]Cover{Farther: overLower, Nearer: overNearer, Last: OverAll}

// covering holds what a card adds to its suit's word, by its role, plus overTwin if it lies above that, and by its rank.
var covering = func() (words [16][16]uint64) {
	const higherRanks = 0x1111_1111_1111_1110
	for role := range Roles {
		for rank := range words[role] {
			words[role][rank] = (overTwin + higherRanks*uint64(roleCovers[role])) << (4 * rank)
			words[role+overTwin][rank] = higherRanks * uint64(OverAll) << (4 * rank)
		}
	}
	return words
}()

// Of returns what c would cover.
func (b *Beneath) Of(c engine.Card) Cover { return Cover(b[c/16%4] >> (4 * c % 64) & 15) }

// Add lays c on the others, and returns what it covers.
func (b *Beneath) Add(c engine.Card, s Standing) Cover {
	word := &b[c/16%4]
	cover := Cover(*word >> (4 * c % 64) & 15)
	*word |= covering[(uint(s/roleUnit)|uint(cover&overTwin))%16][c%16]
	return cover
}

// Blockings is the number of grades of [Cover.Blocks].
const Blockings = 4

// Blocks grades how badly a card covers a lower card of its suit: not at all, a copy of it,
// its nearer copy, or every copy that is left.
func (c Cover) Blocks() int { return bits.Len8(uint8(c % overTwin)) }
