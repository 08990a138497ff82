package grouped

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
	"github.com/patience/patience/internal/macro"
)

// An analysis works out how each card that is not home stands: how hard it is to get at,
// how far it is from its foundation, and how near a parent is.
//
// Each card above a card adds 2 to its cost: less if that one has a parent ready, and more for a
// King that cannot move.
type analysis struct {
	tree  *macro.Tree
	rules *engine.View
	p     *macro.Position
	phase int

	// cards lists, in this order:
	//
	//	pile 0's fixed cards | pile 1's | … | the waste | the known stock | loose, unseen
	//	bottom[0]              bottom[1]      numFixed()  wasteEnd          seenEnd
	//
	// The piles and the waste are listed from the bottom up.
	cards             feature.Cards
	bottom            [engine.MaxPiles + 1]uint8
	wasteEnd, seenEnd int
	covering          [engine.MaxPiles]uint8 // see [macro.Tree.Covering]

	sums
	foreseen bool // whether the forecast has been made
	forecast
	dug   bool // whether the dig and the waves have been worked out
	dig   dig
	waves waves
}

// sums are the parts of an analysis that start from zero.
type sums struct {
	copies feature.Copies
	// byKey counts the cards that need a parent of each key, and the parents that would take them.
	byKey [engine.CardLimit]struct{ children, parents counts }
	// The forecast's totals: fixed cards off a parent that stay, and waste cards that stay or wait.
	stuck, stranded, delayed int
}

// counts holds the number of cards in each zone, four bits for each, so that one addition counts
// a card wherever it lies. A zone is the place of its lowest bit.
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

// Places grade where a card lies and how deep. The first two are of loose cards.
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
	pileGrade   = feature.Grades(1, 2, 3, 5, 7, 10, 13, 17, 24)
	redealGrade = feature.Grades(1, 2, 4)
	effortGrade = feature.Grades(1, 4, 9, 16, 26, 40, 60)
)

func (s *analysis) look(tree *macro.Tree, p *macro.Position) {
	s.tree, s.rules, s.p, s.sums = tree, tree.Root(), p, sums{}
	// A card that has been drawn but not turned is still hidden.
	s.phase = feature.Phase(p.RedealsLeft(), p.Hidden()+bit.Of(p.Blind()), len(p.KnownStock()))
	var obstacle [engine.NumSuits]uint8 // the extra cost of a suit's King
	for suit := range engine.Suit(engine.NumSuits) {
		high, _ := s.heights(suit)
		obstacle[suit] = bit.If(!s.rules.FillsAny(), feature.KingCost(high))
	}
	n := s.takePiles(&obstacle)
	s.takeRest(s.takeTalon(n, &obstacle))
	for suit := range engine.Suit(engine.NumSuits) {
		if s.rules.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			high, low := s.heights(suit)
			s.cards.Route(&s.copies, suit, high, low, &effortGrade)
		}
	}
	// With single cards on any suit and no spaces, all turns on the parents that digging finds,
	// unless a stock or waste has others.
	s.dug = s.phase == feature.StockEmpty && len(p.Waste()) == 0 && tree.Freezes()
	if s.dug {
		s.digPiles()
		s.sendWaves()
	}
	// Where runs cannot move and no card is known to come, the forecast was not worth its time.
	s.foreseen = s.rules.RunMoves() || s.phase == feature.FirstPass || s.phase == feature.KnownPass
	if s.foreseen {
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

// note lists a card at an index.
func (s *analysis) note(index int, c engine.Card, cost, place uint8, zone counts) {
	key, childKey, t := s.rules.Key(c), s.rules.ChildKey(c), s.cards.At(index)
	t.Card, t.Key, t.ChildKey, t.Cost, t.Place, t.Outcome = c, key, childKey, cost, place, feature.Stays
	s.copies.Note(c, index, cost)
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
			cost += 2 - uint8(bit.Of(free)) + bit.If(c.Rank() == engine.King, obstacle[c.Suit()])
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
		if c := waste[j]; s.phase == feature.FirstPass {
			s.note(n+j, c, 1+cost, inRedeal+redealGrade[cost/2], 1<<inWasteZone)
			cost = min(cost+2, 8)
		} else {
			s.note(n+j, c, 1+min(cost, 14+cost/8), inWaste+feature.WasteGrade[cost], 1<<inWasteZone)
			cost = min(cost+2+bit.If(c.Rank() == engine.King, obstacle[c.Suit()]), maxCost)
		}
	}
	n += len(waste)
	s.wasteEnd = n
	for j, c := range s.p.KnownStock() {
		s.note(n, c, 3+uint8(j)/6, inStock+feature.StockGrade[uint8(j)], 1<<toCome)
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
			isFrozen := uint8(bit.Of(stuck.Has(c)))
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

// reach grades the nearest free parent of c.
func (s *analysis) reach(c *feature.Card) int {
	if s.p.Spare()[c.Key%engine.CardLimit] > 0 {
		return parentReady
	}
	return int(reachOfZone[s.byKey[c.Key%engine.CardLimit].parents.nearestCovered()])
}

// nearestCovered returns the first zone that has a card, counted from second. The parents on top
// are left out, since none is spare. The bit of isLoose is set to stop the count, so the result
// is 5 if there is no such card.
func (c counts) nearestCovered() int {
	const bitsOfZone = 4
	return bits.TrailingZeros32(uint32(c|1<<isLoose)>>second) / bitsOfZone % len(reachOfZone)
}

var reachOfZone = [8]uint8{parentSecond, parentNear, parentDeep, parentInTalon, parentInTalon, noParent}

// nearness coarsens a reach: a parent is ready, may come, or is not to be had.
var nearness = [8]int{0, 1, 1, 1, 1, 2}
