package feature

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// A Card is one copy of a card that is not home, and how it stands. It fills one word.
type Card struct {
	engine.Card
	Key, ChildKey engine.Card
	// Place grades where it lies, and Site says more of that. Each set has its own way to reckon both.
	Place, Site uint8
	Standing
	Effort  uint8 // the summed cost of the cards that its distance counts, graded
	Outcome uint8 // what a forecast makes of it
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

// MaxCards is room for the cards of any game, and a power of two.
const MaxCards = 128

// Cards lists the cards that are not home.
type Cards [MaxCards]Card

// At returns the card at an index.
func (s *Cards) At(index int) *Card { return &s[uint(index)%MaxCards] }

// Copies holds, for each card, the two copies that were noted last, the later in the low half. The high
// byte of each is its cost and the low byte its index in [Cards], so of two the less is the cheaper.
type Copies [engine.CardLimit]uint32

// Note adds the copy of c that is listed at an index. Its cost is a rough count of the work to uncover and play it.
func (s *Copies) Note(c engine.Card, index int, cost uint8) {
	both := &s[c%engine.CardLimit]
	*both = *both<<16 | uint32(cost)<<8 | uint32(index)
}

// Index returns where a copy of c is listed: the one that was noted last, or the one before.
func (s *Copies) Index(c engine.Card, back int) int {
	return int(s[c%engine.CardLimit] >> (16 * back) % MaxCards)
}

// Route gives each card that is not home its standing and effort, once all have been noted.
func (s *Cards) Route(copies *Copies, rules *engine.View, home engine.Copies, effortGrade *[256]uint8) {
	for aces := rules.Cards() & engine.Aces; aces != 0; aces &= aces - 1 {
		suit := aces.First().Suit()
		high, ranks := home[0].Height(suit), copies[engine.NewCard(0, suit)%engine.CardLimit:][:engine.King+1]
		if rules.Decks() == 1 {
			s.routeSingles(ranks[high+1:], Nearer*roleUnit, effortGrade)
			continue
		}
		low := home[1].Height(suit)
		toLow := s.routeSingles(ranks[low+1:high+1], Last*roleUnit, effortGrade)
		s.routePairs(ranks[high+1:], Standing(Farther*roleUnit+high-low), toLow, effortGrade)
	}
}

// routeSingles routes rank after rank of which one copy is left, and returns their cost.
func (s *Cards) routeSingles(ranks []uint32, standing Standing, effortGrade *[256]uint8) (effort uint32) {
	for _, only := range ranks {
		c := &s[only%MaxCards]
		c.Standing, c.Effort = standing, effortGrade[min(effort, 255)]
		standing, effort = standing+1, effort+uint32(uint16(only)>>8)
	}
	return effort
}

// routePairs routes rank after rank of which two are left, given how the first farther copy stands.
func (s *Cards) routePairs(ranks []uint32, farther Standing, toLow uint32, effortGrade *[256]uint8) {
	toHigh := uint32(0)
	for distance, both := range ranks {
		a, b := both>>16, uint32(uint16(both))
		a, b = min(a, b), max(a, b)
		c, twin := &s[a%MaxCards], &s[b%MaxCards]
		c.Standing, c.Effort = Nearer*roleUnit+Standing(distance), effortGrade[min(toHigh, 255)]
		twin.Standing, twin.Effort = farther+Standing(distance), effortGrade[min(toLow, 255)]
		toHigh, toLow = toHigh+a>>8, toLow+b>>8
	}
}

// KingCost returns how much more it costs to get past a King that cannot move to a space, given
// the height of its suit's higher foundation.
func KingCost(high int) uint8 { return uint8(engine.King-high) / 2 }

// Beneath sums up the cards that lie under a card. Each rank of each suit has four bits, which are the [Cover] of such a card.
type Beneath [engine.NumSuits]uint64

// A Cover says which cards of its own suit a card lies above.
type Cover uint8

const (
	overLower  = 1 << iota // a copy of a lower card
	overNearer             // its nearer copy
	overAll                // every copy of it that is left
	overTwin

	higherRanks = 0x1111_1111_1111_1110
)

// covering holds what a card adds from its own rank up, by its role, plus overTwin if it lies above that.
var covering = [16]uint64{
	Nearer:             overTwin + higherRanks*(overLower|overNearer),
	Last:               overTwin + higherRanks*(overLower|overNearer|overAll),
	Farther:            overTwin + higherRanks*overLower,
	Nearer + overTwin:  higherRanks * (overLower | overNearer | overAll),
	Farther + overTwin: higherRanks * (overLower | overNearer | overAll),
}

// Of returns what c would cover.
func (b *Beneath) Of(c engine.Card) Cover { return Cover(b[c>>4&3] >> (4 * c % 64) & 15) }

// Add lays a card on the others, given what it covers.
func (b *Beneath) Add(c *Card, cover Cover) {
	b[c.Card>>4&3] |= covering[uint8(c.Standing/roleUnit)|uint8(cover&overTwin)] << (4 * c.Card % 64)
}

// Blockings is the number of grades of [Cover.Blocks].
const Blockings = 4

// Blocks grades how badly a card covers a lower card of its suit: not at all, a copy of it,
// its nearer copy, or every copy that is left.
func (c Cover) Blocks() int { return bits.Len8(uint8(c % overTwin)) }
