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
	home  engine.Copies
	keys  keyTables

	// The cards are listed in this order, the piles and the waste from the bottom up:
	//
	//	pile 0's fixed cards | pile 1's | … | the waste | the known stock | loose  | unseen
	//	bottom[0]              bottom[1]      numFixed    wasteEnd          seenEnd  looseEnd
	feature.Cards
	site                                  [256]uint8 // see [beneath] and [linked]
	bottom                                [engine.MaxPiles + 1]uint8
	numFixed, wasteEnd, seenEnd, looseEnd uint8
	covering                              [engine.MaxPiles]uint8 // see [macro.Tree.Covering]

	under    feature.Beneath // the cards that were last laid
	covers   [256]uint8      // the [feature.Cover] of each card that has been
	topKing  uint8           // the index of the highest King of the pile that was last described, or of its bottom card
	obstacle [256]uint8      // by card: the extra cost of a King
	footing  [256]uint8      // by key: its rank, plus reachUnit times the grade of its nearest free parent

	sums
	foreseen bool // whether the forecast has been made
	forecast
	waste [256]uint8 // the indices of the cards that the forecast has in the waste
	dug   bool       // whether the dig and the waves have been worked out
	dig   dig
	waves waves

	suitLists [engine.NumSuits]suitList
	input     [maxLen + 4]uint16 // with room for a whole quad at the last place
}

// keyTables has the answers of the rules about building, which are quicker to look up.
type keyTables struct {
	aces, all      engine.CardSet // the keys of the Aces and the game's cards, which tell the rules apart
	of, child      [256]engine.Card
	cards, parents [engine.CardLimit]engine.CardSet // by key
}

func (k *keyTables) set(rules *engine.View) {
	k.aces, k.all = rules.Keys(engine.Aces), rules.Cards()
	for c := range engine.Card(engine.CardLimit) {
		k.of[c], k.child[c] = rules.Key(c), rules.ChildKey(c)
	}
	for c := range rules.Cards().All() {
		k.cards[k.of[c]] |= c.Set()
		k.parents[k.child[c]] |= c.Set()
	}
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
	for cost := range wasteCost {
		wasteCost[cost] = uint8(1 + min(cost, 14+cost/8))
	}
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
	pilePlace   = feature.Grades(0, 0, 1, 2, 3, 5, 7, 10, 13, 17, 24) // the zeros count inPile
	wasteCost   [256]uint8
	redealGrade = feature.Grades(1, 2, 4)
	effortGrade = feature.Grades(1, 4, 9, 16, 26, 40, 60)
)

func (s *analysis) look(tree *macro.Tree, p *macro.Position) {
	s.tree, s.rules, s.p, s.sums = tree, tree.Root(), p, sums{}
	// A card that has been drawn but not turned is still hidden.
	s.phase = feature.Phase(p.RedealsLeft(), p.Hidden()+bit.Of(p.Blind()), len(p.KnownStock()))
	if s.keys.aces != s.rules.Keys(engine.Aces) || s.keys.all != s.rules.Cards() {
		s.keys = keyTables{}
		s.keys.set(s.rules)
	}
	s.home = p.Home()
	for suit := range engine.Suit(engine.NumSuits) {
		s.obstacle[engine.NewCard(engine.King, suit)] = bit.If(!s.rules.FillsAny(), feature.KingCost(s.home[0].Height(suit)))
		s.suitLists[suit].n = 0
	}
	s.takePiles()
	s.takeTalon()
	s.takeRest()
	s.Route(s.rules, &s.home, &effortGrade)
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
	clear(s.Outcome[:128])
	if s.foreseen {
		s.foresee()
	}
}

// allKeys returns the keys of the cards that are not home.
func (s *analysis) allKeys() engine.CardSet { return s.rules.Keys(s.tree.Remaining(s.p)) }

// note lists a card at an index.
func (s *analysis) note(index uint8, c engine.Card, cost, place uint8, zone counts) {
	s.Note(index, c, cost, place)
	s.byKey[s.keys.of[c]%engine.CardLimit] += zone
}

func (s *analysis) takePiles() {
	placed, n := s.rules.WithKeys(s.p.OpenKeys()), uint8(0)
	for i := range s.rules.NumPiles() {
		pile := s.tree.Fixed(s.p, i)
		s.bottom[i], s.covering[i] = n, uint8(s.tree.Covering(s.p, i))
		if n += uint8(len(pile)); len(pile) > 0 {
			s.takePile(n-1, pile, min(2*s.covering[i], 6), placed)
		}
	}
	s.bottom[s.rules.NumPiles()], s.numFixed = n, n
}

// takePile notes a pile down from its top card's index, given the cost of its cover and the cards that have a spare parent.
func (s *analysis) takePile(index uint8, pile []engine.Card, cost uint8, placed engine.CardSet) {
	c, zone := pile[len(pile)-1], counts(1<<onTop)
	for j := len(pile) - 2; j >= 0; j-- {
		s.note(index, c, 1+cost, pilePlace[cost], zone)
		under := pile[j]
		linked := uint8(bit.Of(s.keys.of[c] == s.keys.child[under]))
		s.site[index] = 2*uint8(j+1) + linked
		cost += 2 + s.obstacle[c] - (linked | uint8(bit.Of(placed.Has(c))))
		c, index, zone = under, index-1, zoneOfDepth[uint(len(pile)-1-j)%engine.MaxHeight]
	}
	s.note(index, c, 1+cost, pilePlace[cost], zone)
	s.site[index] = 0
}

func (s *analysis) takeTalon() {
	const maxCost = 120
	waste, cost, n := s.p.Waste(), uint8(0), s.numFixed
	if s.p.Blind() { // the card is among the unseen
		waste, cost = waste[:len(waste)-1], 2
	}
	if s.phase == feature.FirstPass {
		for j := len(waste) - 1; j >= 0; j-- {
			s.note(n+uint8(j), waste[j], 1+cost, inRedeal+redealGrade[cost/2], 1<<inWasteZone)
			s.site[n+uint8(j)], cost = 2*uint8(j), cost+2*uint8(bit.Of(cost < 8))
		}
	} else {
		for j := len(waste) - 1; j >= 0; j-- {
			c := waste[j]
			s.note(n+uint8(j), c, wasteCost[cost], inWaste+feature.WasteGrade[cost], 1<<inWasteZone)
			s.site[n+uint8(j)] = 2*uint8(j) + uint8(bit.Of(j > 0 && s.keys.child[c] == s.keys.of[waste[j-1]]))
			cost = min(cost+2+s.obstacle[c], maxCost)
		}
	}
	n += uint8(len(waste))
	s.wasteEnd = n
	for j, c := range s.p.KnownStock() {
		s.note(n, c, 3+uint8(j)/6, inStock+feature.StockGrade[uint8(j)], 1<<toCome)
		n++
	}
	s.seenEnd = n
}

// takeRest notes the loose and the unseen cards.
func (s *analysis) takeRest() {
	stuck, loose, hidden := s.tree.Frozen(s.p), s.p.Loose(), s.rules.UnseenCopies()
	n := s.takeSet(s.seenEnd, loose[0]&^stuck, 0, mobile, 1<<isLoose)
	n = s.takeSet(n, loose[1]&^stuck, 0, mobile, 1<<isLoose)
	n = s.takeSet(n, loose[0]&stuck, 2, frozen, 1<<isLoose)
	s.looseEnd = s.takeSet(n, loose[1]&stuck, 2, frozen, 1<<isLoose)
	cost := uint8(4 + s.p.Hidden()/12)
	s.takeSet(s.takeSet(s.looseEnd, hidden[0], cost, unseen, 1<<toCome), hidden[1], cost, unseen, 1<<toCome)
}

func (s *analysis) takeSet(n uint8, cards engine.CardSet, cost, place uint8, zone counts) uint8 {
	for ; cards != 0; cards, n = cards&(cards-1), n+1 {
		s.note(n, cards.First(), cost, place, zone)
	}
	return n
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
	all := s.byKey[(s.keys.child[key]+2)%engine.CardLimit]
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

func (s *analysis) reach(index uint8) int {
	return int(s.footing[s.keys.of[s.Card[index]]] / reachUnit)
}

var reachOfZone = [8]uint8{parentReady, parentSecond, parentNear, parentDeep, parentInTalon, parentInTalon, noParent}
