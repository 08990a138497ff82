package grouped

import (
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
	root  *engine.View
	p     *macro.Position
	phase int
	home  engine.Copies

	// The cards are listed in this order, the piles and the waste from the bottom up:
	//
	//	the ground | the waste | the known stock | loose  | unseen
	//	             size        wasteEnd          seenEnd  looseEnd
	feature.Cards
	ground
	wasteEnd, seenEnd, looseEnd uint8
	// By pile: the index of its top fixed card, or that before its bottom, and [macro.Tree.Covering].
	top, covering [engine.MaxPiles]uint8
	numFixed      int

	obstacle [256]uint8         // by card: the extra cost of a King
	footing  [256]uint8         // by key: its rank less one, plus reachUnit times the reach of its nearest free parent
	covers   [256]feature.Cover // by the index of a fixed card
	// By key: its cards, and their parents.
	byKey, parents [engine.CardLimit]counts

	foreseen bool // whether the forecast has been made
	forecast
	waste [256]uint8 // the indices of the cards that it has in the waste

	dug       bool // whether the dig and the waves have been worked out
	dig       dig
	waves     waves
	suitLists [engine.NumSuits]suitList

	input [maxLen + numWaves]uint16 // with room for the most that is written at once
}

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
	effortGrade = feature.GradeEfforts(1, 4, 9, 16, 26, 40, 60)
)

func (s *analysis) look(tree *macro.Tree, p *macro.Position) {
	s.tree, s.root, s.p, s.home = tree, tree.Root(), p, p.Home()
	if !s.stands() {
		s.lay()
	}
	// A card that has been drawn but not turned is still hidden.
	s.phase = feature.Phase(p.RedealsLeft(), p.Hidden()+bit.Of(p.Blind()), len(p.KnownStock()))
	for suit := range engine.Suit(engine.NumSuits) {
		s.obstacle[engine.NewCard(engine.King, suit)] = bit.If(!s.root.FillsAny(), feature.KingCost(s.home[0].Height(suit)))
	}
	clear(s.byKey[:])
	s.takePiles()
	s.takeTalon()
	s.takeRest()
	s.Route(s.root, &s.home, &effortGrade)
	s.findParents()
	*(*[len(s.overBoth)]feature.Cover)(s.covers[:]) = s.overBoth
	for _, pair := range s.pairs {
		s.covers[pair.over] |= s.Standing[pair.under].Cover()
	}
	// With single cards on any suit and no spaces, all turns on the parents that digging finds,
	// unless a stock or waste has others.
	s.dug = s.phase == feature.StockEmpty && len(p.Waste()) == 0 && tree.Freezes()
	if s.dug {
		s.digPiles()
		s.sendWaves()
	}
	// Where runs cannot move and no card is known to come, the forecast was not worth its time.
	s.foreseen = s.root.RunMoves() || s.phase == feature.FirstPass || s.phase == feature.KnownPass
	if s.foreseen {
		s.foresee()
	}
}

// note lists a card that is not fixed.
func (s *analysis) note(index uint8, c engine.Card, cost, place uint8, zone counts) {
	s.Card[index] = c
	s.Note(index, c, cost, place)
	s.byKey[s.rules.key[c]%engine.CardLimit] += zone
}

func (s *analysis) takePiles() {
	placed, fixed := s.root.WithKeys(s.p.OpenKeys()), 0
	for i := range s.root.NumPiles() {
		s.covering[i], fixed = uint8(s.tree.Covering(s.p, i)), fixed+int(s.top[i]+1-s.bottom[i])
		s.takePile(int(s.top[i]), int(s.bottom[i]), min(2*s.covering[i], 6), placed)
	}
	s.numFixed = fixed
}

// takePile notes a pile's cards, given the cost of its cover and the cards that have a spare parent.
//
//go:noinline
func (s *analysis) takePile(top, bottom int, cost uint8, placed engine.CardSet) {
	for i := top; i >= bottom; i-- {
		i := uint8(i)
		c := s.Card[i]
		s.Note(i, c, 1+cost, inPile+pileGrade[cost])
		s.byKey[s.key[i]%engine.CardLimit] += zoneOfDepth[uint8(top)-i]
		cost += 1 + s.obstacle[c] + uint8(bit.Of(s.unlinked[i]&^placed != 0))
	}
}

func (s *analysis) takeTalon() {
	const maxCost, maxRedealCost = 120, 8
	waste, cost, n := s.p.Waste(), uint8(0), s.size
	if s.p.Blind() { // the card is among the unseen
		waste, cost = waste[:len(waste)-1], 2
	}
	for j := len(waste) - 1; j >= 0; j-- {
		i, c := n+uint8(j), waste[j]
		if s.site[i] = 2 * uint8(j); s.phase == feature.FirstPass {
			s.note(i, c, 1+cost, inRedeal+redealGrade[cost/2], 1<<inWasteZone)
			cost += 2 * uint8(bit.Of(cost < maxRedealCost))
			continue
		}
		s.note(i, c, 1+min(cost, 14+cost/8), inWaste+feature.WasteGrade[cost], 1<<inWasteZone)
		s.site[i] += uint8(bit.Of(j > 0 && s.rules.child[c] == s.rules.key[waste[j-1]]))
		cost = min(cost+2+s.obstacle[c], maxCost)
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
	stuck, n := s.tree.Frozen(s.p), s.seenEnd
	for _, cards := range s.p.Loose() {
		n = s.takeSet(s.takeSet(n, cards&^stuck, 0, mobile, 1<<isLoose), cards&stuck, 2, frozen, 1<<isLoose)
	}
	s.looseEnd = n
	for _, cards := range s.root.UnseenCopies() {
		n = s.takeSet(n, cards, uint8(4+s.p.Hidden()/12), unseen, 1<<toCome)
	}
}

func (s *analysis) takeSet(n uint8, cards engine.CardSet, cost, place uint8, zone counts) uint8 {
	for ; cards != 0; cards, n = cards&(cards-1), n+1 {
		s.note(n, cards.First(), cost, place, zone)
	}
	return n
}
