package feature

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// A Card is one copy of a card that is not home, and how it stands.
type Card struct {
	engine.Card
	Key, ChildKey engine.Card
	// Cost is a rough count of the work to uncover and play it, and Place grades where it lies.
	// Each set has its own way to reckon both.
	Cost, Place uint8
	Role        uint8 // one of Roles
	Distance    uint8 // the cards of its suit that must go to its foundation before it
	Effort      uint8 // their summed cost, graded
	Outcome     uint8 // what a forecast makes of it
}

// The roles of a card. With two decks, the copy that costs less is meant for the higher of its
// suit's two foundations, and the other for the lower.
const (
	Nearer  = iota // the easier of two to get at, or the only one in a single deck
	Last           // its twin is home
	Farther        // the harder of two to get at
	Roles
)

// Urgency is the card's distance, or more than any distance if its twin is wanted first.
func (c *Card) Urgency() uint8 {
	// Of the roles only Farther has this bit, which the shift makes 32.
	return c.Distance | c.Role&Farther<<4
}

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

// MaxCards is room for the cards of any game, and a power of two.
const MaxCards = 128

// Cards lists the cards that are not home.
type Cards [MaxCards]Card

// At returns the card at an index.
func (s *Cards) At(index int) *Card { return &s[uint(index)%MaxCards] }

// A Copy finds a card in [Cards]. The cost is its high byte, so of two the less is the cheaper.
// It is 0 for none.
type Copy uint16

// Index returns where it is listed.
func (c Copy) Index() int { return int(c % MaxCards) }

// Copies holds each card's copies, the one that was noted last first.
type Copies [engine.CardLimit][engine.MaxDecks]Copy

// Note adds the copy of c that is listed at an index.
func (s *Copies) Note(c engine.Card, index int, cost uint8) {
	const present = MaxCards // keeps a copy from being 0
	both := &s[c%engine.CardLimit]
	both[0], both[1] = Copy(cost)<<8|present|Copy(index), both[0]
}

// Route gives each card of a suit its role, distance and effort, given the heights of the suit's
// foundations and the grades of effort.
func (s *Cards) Route(copies *Copies, suit engine.Suit, high, low int, effortGrade *[256]uint8) {
	set := func(which Copy, role, distance int, effort *int) {
		c := &s[which.Index()]
		c.Role, c.Distance, c.Effort = uint8(role), uint8(distance), effortGrade[uint8(min(*effort, 255))]
		*effort += int(c.Cost)
	}
	toHigh, toLow := 0, 0
	for rank := low + 1; rank <= engine.King; rank++ {
		both := &copies[engine.NewCard(rank, suit)%engine.CardLimit]
		switch a, b := both[0], both[1]; {
		case rank <= high:
			set(a, Last, rank-low-1, &toLow)
		case b == 0:
			set(a, Nearer, rank-high-1, &toHigh)
		default:
			set(min(a, b), Nearer, rank-high-1, &toHigh)
			set(max(a, b), Farther, rank-low-1, &toLow)
		}
	}
}

// KingCost returns how much more it costs to get past a King that cannot move to a space, given
// the height of its suit's higher foundation.
func KingCost(high int) uint8 { return uint8(engine.King-high) / 2 }

// Beneath sums up the cards that lie under a card.
type Beneath struct {
	any, nearer, all engine.CardSet // with a copy, the nearer copy, every copy left
}

// Add returns b with one more card.
func (b Beneath) Add(c *Card) Beneath {
	set := c.Set()
	return Beneath{
		any:    b.any | set,
		nearer: b.nearer | bit.If(c.Role != Farther, set),
		all:    b.all | set&b.any | bit.If(c.Role == Last, set),
	}
}

// Blockings is the number of grades of [Beneath.Blocks].
const Blockings = 4

// Blocks grades how badly c covers a lower card of its suit: not at all, a copy of it,
// its nearer copy, or every copy that is left.
func (b Beneath) Blocks(c engine.Card) int {
	lower := c.Below()
	return bit.Of(b.any&lower != 0) + bit.Of(b.nearer&lower != 0) + bit.Of(b.all&lower != 0)
}
