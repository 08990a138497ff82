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
	//	pile 0's fixed cards | pile 1's | … | the waste | the known stock | loose | unseen
	//	bottom[0]              bottom[1]      numFixed()  wasteEnd          seenEnd looseEnd  end
	//
	// The piles and the waste are listed from the bottom up.
	cards             feature.Cards
	bottom            [engine.MaxPiles + 1]uint8
	wasteEnd, seenEnd int
	looseEnd, end     int
	covering          [engine.MaxPiles]uint8 // see [macro.Tree.Covering]

	blank     [engine.CardLimit]feature.Card // each card with its keys, and no more
	obstacle  [engine.CardLimit]uint8        // the extra cost of a King
	copies    feature.Copies
	footing   [engine.CardLimit]uint8 // by key: its rank, plus reachUnit times the grade of its nearest free parent
	suitLists [engine.NumSuits]suitList

	sums
	foreseen bool // whether the forecast has been made
	forecast
	dug   bool // whether the dig and the waves have been worked out
	dig   dig
	waves waves
}

// sums are the parts of an analysis that start from zero.
type sums struct {
	byKey [engine.CardLimit]counts // the cards that need a parent of each key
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

// in returns the count of a zone, and upTo the counts of each zone with those before it.
func (c counts) in(zone int) uint8 { return uint8(c >> zone & 15) }
func (c counts) upTo() counts      { return c * 0x11111 }

// zoneOfDepth is by the number of fixed cards above a card.
var zoneOfDepth = [engine.MaxHeight]counts{1 << onTop, 1 << second, 1 << near, 1 << near}

func init() {
	for depth := 4; depth < len(zoneOfDepth); depth++ {
		zoneOfDepth[depth] = 1 << deep
	}
}

// The site of a card in a pile or the waste is twice the number of cards beneath it, plus one if it is linked: in a
// pile, if it lies on a parent, and in the waste, if it lies on a child.
func beneath(site uint8) uint8 { return site / 2 }
func linked(site uint8) int    { return int(site % 2) }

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
	if s.blank[blankProbe] != s.blankOf(blankProbe) {
		for c := range engine.AllCards.All() {
			s.blank[c] = s.blankOf(c)
		}
	}
	for suit := range engine.Suit(engine.NumSuits) {
		s.obstacle[engine.NewCard(engine.King, suit)] = bit.If(!s.rules.FillsAny(), feature.KingCost(p.Home()[0].Height(suit)))
		s.suitLists[suit].n = 0
	}
	s.takeRest(s.takeTalon(s.takePiles()))
	s.cards.Route(&s.copies, s.rules, p.Home(), &effortGrade)
	s.findParents()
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

// blankProbe is a card whose key differs under each rule of building.
var blankProbe = engine.NewCard(engine.King, engine.Hearts)

func (s *analysis) blankOf(c engine.Card) feature.Card {
	return feature.Card{Card: c, Key: s.rules.Key(c), ChildKey: s.rules.ChildKey(c), Outcome: feature.Stays}
}

// note lists a card at an index.
func (s *analysis) note(index int, c engine.Card, cost, place uint8, zone counts) *feature.Card {
	t := s.cards.At(index)
	*t = s.blank[c%engine.CardLimit]
	t.Place = place
	s.copies.Note(c, index, cost)
	s.byKey[t.Key%engine.CardLimit] += zone
	return t
}

func (s *analysis) takePiles() (n int) {
	placed := s.rules.WithKeys(s.p.OpenKeys())
	for i := range s.rules.NumPiles() {
		pile := s.tree.Fixed(s.p, i)
		s.bottom[i], s.covering[i] = uint8(n), uint8(s.tree.Covering(s.p, i))
		s.takePile(n, pile, min(2*s.covering[i], 6), placed)
		n += len(pile)
	}
	s.bottom[s.rules.NumPiles()] = uint8(n)
	return n
}

// takePile notes a pile from the index n, given the cost of its cover and the cards that have a spare parent.
func (s *analysis) takePile(n int, pile []engine.Card, cost uint8, placed engine.CardSet) {
	for j := len(pile) - 1; j >= 0; j-- {
		c := pile[j] % engine.CardLimit
		t := s.note(n+j, c, 1+cost, inPile+pileGrade[cost], zoneOfDepth[uint(len(pile)-1-j)%engine.MaxHeight])
		if j == 0 {
			return
		}
		linked := uint8(bit.Of(t.Key == s.blank[pile[j-1]%engine.CardLimit].ChildKey))
		t.Site = 2*uint8(j) + linked
		cost += 2 - (linked | uint8(placed>>c&1)) + s.obstacle[c]
	}
}

func (s *analysis) takeTalon(n int) int {
	const maxCost = 120
	waste, cost := s.p.Waste(), uint8(0)
	if s.p.Blind() { // the card is among the unseen
		waste, cost = waste[:len(waste)-1], 2
	}
	for j := len(waste) - 1; j >= 0; j-- {
		if c := waste[j] % engine.CardLimit; s.phase == feature.FirstPass {
			s.note(n+j, c, 1+cost, inRedeal+redealGrade[cost/2], 1<<inWasteZone).Site = 2 * uint8(j)
			cost = min(cost+2, 8)
		} else {
			t := s.note(n+j, c, 1+min(cost, 14+cost/8), inWaste+feature.WasteGrade[cost], 1<<inWasteZone)
			t.Site = 2*uint8(j) + uint8(bit.Of(j > 0 && t.ChildKey == s.blank[waste[j-1]%engine.CardLimit].Key))
			cost = min(cost+2+s.obstacle[c], maxCost)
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
			isFrozen := uint8(stuck >> c & 1)
			s.note(n, c, 2*isFrozen, mobile+isFrozen, 1<<isLoose)
			n++
		}
	}
	s.looseEnd = n
	cost := uint8(4 + s.p.Hidden()/12)
	for _, copies := range s.rules.UnseenCopies() {
		for ; copies != 0; copies &= copies - 1 {
			s.note(n, copies.First(), cost, unseen, 1<<toCome)
			n++
		}
	}
	s.end = n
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

	reachUnit = 16
)

// parents counts those that the cards of a key could go to. On top, only the spare ones count.
func (s *analysis) parents(key engine.Card) counts {
	// The keys of the parents are a rank higher than their children's, and of the suits that those are not, or are.
	all := s.byKey[(s.blank[key%engine.CardLimit].ChildKey+2)%engine.CardLimit]
	return all&^15 | counts(max(s.p.Spare()[key%engine.CardLimit], 0))
}

// findParents sets each key's footing.
func (s *analysis) findParents() {
	const bitsOfZone = 4
	for keys := s.allKeys(); keys != 0; keys &= keys - 1 {
		key := keys.First()
		// The bit of isLoose stops the count if there is no parent.
		zone := bits.TrailingZeros32(uint32(s.parents(key)|1<<isLoose)) / bitsOfZone
		s.footing[key] = uint8(key.Rank()-1) + reachUnit*reachOfZone[zone%len(reachOfZone)]
	}
}

func (s *analysis) reach(c *feature.Card) int {
	return int(s.footing[c.Key%engine.CardLimit] / reachUnit)
}

var reachOfZone = [8]uint8{parentReady, parentSecond, parentNear, parentDeep, parentInTalon, parentInTalon, noParent}
