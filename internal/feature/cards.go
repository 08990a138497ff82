package feature

import "github.com/patience/patience/engine"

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

// KingCost returns how much more it costs to get past a King that cannot move to a space, given
// the height of its suit's higher foundation.
func KingCost(high int) uint8 { return uint8(engine.King-high) / 2 }
