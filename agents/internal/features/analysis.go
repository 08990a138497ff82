package features

import (
	"math/bits"

	"github.com/patience/patience/agents/macro"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

// An analysis works out how each card that is not home stands: how hard it is to get at,
// how far it is from its foundation, and how near a parent is. It runs for every
// position valued, so it prefers bit masks and tables to branches.
//
// A card's cost is a rough count of the work to uncover it: 2 for each card above it,
// less for one that has a parent ready and more for a King that cannot move.
type analysis struct {
	tree  *macro.Tree
	rules *engine.View
	p     *macro.Position
	phase int

	// cards holds the fixed cards pile by pile from the bottom up, then the waste, the
	// known stock, and the loose and unseen cards.
	cards [128]standing
	// The cards of pile i are from bottom[i] to bottom[i+1].
	bottom            [engine.MaxPiles + 1]uint8
	wasteEnd, seenEnd int
	covering          [engine.MaxPiles]uint8

	sums
	foreseen bool // whether the forecast has been made
	forecast
	dug   bool // whether the dig and the waves have been worked out
	dig   dig
	waves waves
}

// sums are the parts of an analysis that start from zero.
type sums struct {
	// copies holds, for each card, the cost and index of each copy, 16 bits apiece.
	copies [engine.CardLimit]uint32
	// byKey counts the cards that need a parent of each key, and the parents that would take them.
	byKey [engine.CardLimit]struct{ children, parents counts }
	// The forecast's totals: fixed cards off a parent that stay, and waste cards that stay or wait.
	stuck, stranded, delayed int
}

// counts holds, in four bits each, the number of cards in each zone.
type counts uint32

const (
	onTop  = 4 * iota // a pile's top fixed card
	second            // under that
	near              // the next two
	deep
	inWasteZone
	toCome // in the stock
	isLoose
)

func (c counts) in(zone int) int { return int(c >> zone & 15) }

var zoneOfDepth = [...]counts{1 << onTop, 1 << second, 1 << near, 1 << near, 1 << deep}

type standing struct {
	card     engine.Card
	place    uint8 // one of places
	role     uint8 // one of grade.Roles
	distance uint8 // ranks above its foundation, less one
	effort   uint8 // the summed cost of the cards that go home before it, graded
	fate     uint8 // see forecast
	key      engine.Card
	childKey engine.Card
	// Of a fixed card, where the analysis has dug:
	dug  uint8 // the loss at which a dig uncovers it, or 0
	king uint8 // 1 + twice the effort of a King above it, + 1 if that is of its suit; or 0
	wave uint8
}

// urgency is the distance of a card that is wanted next of its two copies, and else far more.
func (c *standing) urgency() uint8 { return c.distance | c.role&grade.Farther<<4 }

// Places grade where a card lies and how deep.
const (
	mobile   = 0
	frozen   = 1
	inPile   = 2            // 10 grades of cost
	inWaste  = inPile + 10  // 8 grades of cost, with no redeal left
	inRedeal = inWaste + 8  // 4 grades of depth, with a redeal left
	inStock  = inRedeal + 4 // 6 grades of depth in a known stock
	unseen   = inStock + 6
	places   = unseen + 1
)

var (
	pileGrade   = grade.Table(1, 2, 3, 5, 7, 10, 13, 17, 24)
	wasteGrade  = grade.Table(2, 4, 6, 10, 16, 26, 44)
	redealGrade = grade.Table(1, 2, 4)
	stockGrade  = grade.Table(1, 3, 7, 14, 24)
	effortGrade = grade.Table(1, 4, 9, 16, 26, 40, 60)
)

// The phases of a game.
const (
	firstPass  = iota // a redeal is left
	blindPass         // the stock is hidden
	knownPass         // the stock is known
	stockEmpty        // or there never was one
	phases
)

func phaseOf(p *macro.Position) int {
	switch {
	case p.RedealsLeft() > 0:
		return firstPass
	case p.Hidden() > 0 || p.Blind():
		return blindPass
	case len(p.KnownStock()) > 0:
		return knownPass
	}
	return stockEmpty
}

func (s *analysis) look(tree *macro.Tree, p *macro.Position) {
	s.tree, s.rules, s.p, s.phase, s.sums = tree, tree.Root(), p, phaseOf(p), sums{}
	var obstacle [engine.NumSuits]uint8 // the extra cost of a suit's King
	for suit := range engine.Suit(engine.NumSuits) {
		if high, _ := s.heights(suit); !s.rules.FillsAny() {
			obstacle[suit] = uint8(engine.King-high) / 2
		}
	}
	n := s.takePiles(&obstacle)
	s.takeRest(s.takeTalon(n, &obstacle))
	for suit := range engine.Suit(engine.NumSuits) {
		s.takeSuit(suit)
	}
	// With single cards on any suit and no spaces, all turns on the parents that digging finds,
	// unless a stock or waste has others.
	if s.dug = s.phase == stockEmpty && len(p.Waste()) == 0 && tree.Freezes(); s.dug {
		s.digPiles()
		s.sendWaves()
	}
	// Where runs cannot move and no card is known to come, the forecast was not worth its time.
	if s.foreseen = s.rules.RunMoves() || s.phase == firstPass || s.phase == knownPass; s.foreseen {
		s.foresee()
	}
}

func (s *analysis) numFixed() int { return int(s.bottom[s.rules.NumPiles()]) }

// allKeys returns the keys of the cards that are not home.
func (s *analysis) allKeys() engine.CardSet { return s.rules.Keys(s.tree.Remaining(s.p)) }

// heights returns the ranks that a suit's higher and lower foundations have reached.
func (s *analysis) heights(suit engine.Suit) (high, low int) {
	home := s.p.Home()
	return home[0].Height(suit), home[(s.rules.Decks()-1)%engine.MaxDecks].Height(suit)
}

func (s *analysis) at(index int) *standing { return &s.cards[index&(len(s.cards)-1)] }

const present = 1 << 7

func (s *analysis) note(index int, c engine.Card, cost, place uint8, zone counts) {
	key, childKey, t := s.rules.Key(c), s.rules.ChildKey(c), s.at(index)
	t.card, t.place, t.key, t.childKey, t.fate = c, place, key, childKey, stays
	copies := &s.copies[c%engine.CardLimit]
	*copies = *copies<<16 | uint32(cost)<<8 | present | uint32(index)
	s.byKey[key%engine.CardLimit].children += zone
	s.byKey[childKey%engine.CardLimit].parents += zone
}

func (s *analysis) takePiles(obstacle *[engine.NumSuits]uint8) (n int) {
	spare := s.p.Spare()
	for i := range s.rules.NumPiles() {
		pile := s.tree.Fixed(s.p, i)
		s.bottom[i], s.covering[i] = uint8(n), uint8(s.tree.Covering(s.p, i))
		cost := min(2*s.covering[i], 6)
		for j := len(pile) - 1; j >= 0; j-- {
			c := pile[j]
			s.note(n+j, c, 1+cost, inPile+pileGrade[cost], zoneOfDepth[min(len(pile)-1-j, len(zoneOfDepth)-1)])
			free := spare[s.rules.Key(c)] > 0 || j > 0 && s.rules.Fits(c, pile[j-1])
			cost += 2 - uint8(grade.Bit(free)) + obstacle[c.Suit()]&-uint8(grade.Bit(c.Rank() == engine.King))
		}
		n += len(pile)
	}
	s.bottom[s.rules.NumPiles()] = uint8(n)
	return n
}

func (s *analysis) takeTalon(n int, obstacle *[engine.NumSuits]uint8) int {
	const maxCost = 120
	waste, cost := s.p.Waste(), uint8(0)
	if s.p.Blind() { // the card is among the unseen
		waste, cost = waste[:len(waste)-1], 2
	}
	for j := len(waste) - 1; j >= 0; j-- {
		if c := waste[j]; s.phase == firstPass {
			s.note(n+j, c, 1+cost, inRedeal+redealGrade[cost/2], 1<<inWasteZone)
			cost = min(cost+2, 8)
		} else {
			s.note(n+j, c, 1+min(cost, 14+cost/8), inWaste+wasteGrade[cost], 1<<inWasteZone)
			cost = min(cost+2+obstacle[c.Suit()]&-uint8(grade.Bit(c.Rank() == engine.King)), maxCost)
		}
	}
	n += len(waste)
	s.wasteEnd = n
	for j, c := range s.p.KnownStock() {
		s.note(n, c, 3+uint8(j)/6, inStock+stockGrade[uint8(j)], 1<<toCome)
		n++
	}
	s.seenEnd = n
	return n
}

// takeRest notes the loose and the unseen cards.
func (s *analysis) takeRest(n int) {
	stuck := s.tree.Frozen(s.p)
	for _, copies := range s.p.Loose() {
		for ; copies != 0; copies &= copies - 1 {
			c := copies.First()
			isFrozen := uint8(grade.Bit(stuck.Has(c)))
			s.note(n, c, 2*isFrozen, mobile+isFrozen, 1<<isLoose)
			n++
		}
	}
	cost := uint8(4 + s.p.Hidden()/12)
	for cards := s.rules.UnseenCards(); cards != 0; cards &= cards - 1 {
		for range s.rules.Unseen(cards.First()) {
			s.note(n, cards.First(), cost, unseen, 1<<toCome)
			n++
		}
	}
}

// takeSuit gives each copy of the suit's cards a foundation to go to.
func (s *analysis) takeSuit(suit engine.Suit) {
	if !s.rules.Cards().Has(engine.NewCard(engine.Ace, suit)) {
		return
	}
	set := func(copy uint16, role, distance int, effort *int) {
		t := s.at(int(copy))
		t.role, t.distance, t.effort = uint8(role), uint8(distance), effortGrade[uint8(min(*effort, 255))]
		*effort += int(copy >> 8)
	}
	high, low := s.heights(suit)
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

// Reaches grade how near a card's nearest free parent is.
const (
	parentReady = iota
	parentSecond
	parentNear
	parentDeep
	parentInTalon
	noParent
	reaches
)

func (s *analysis) reach(c *standing) int {
	if s.p.Spare()[c.key%engine.CardLimit] > 0 {
		return parentReady
	}
	return int(reachOfZone[bits.TrailingZeros32(uint32(s.byKey[c.key%engine.CardLimit].parents>>second|1<<(isLoose-second)))/4%8])
}

var reachOfZone = [8]uint8{parentSecond, parentNear, parentDeep, parentInTalon, parentInTalon, noParent}

// nearness coarsens a reach: a parent is ready, may come, or is not to be had.
var nearness = [8]int{0, 1, 1, 1, 1, 2}
