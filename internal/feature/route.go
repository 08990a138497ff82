package feature

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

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
