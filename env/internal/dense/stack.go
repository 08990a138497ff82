package dense

import (
	"encoding/binary"

	"github.com/patience/patience/engine"
)

// nearCards is how many of a stack's buried cards, from the top, count as near.
const nearCards = 3

// A stack is what the dense tensor needs of a pile, the waste or the known stock,
// as far as that depends on its own cards alone.
//
// Its run is the cards in sequence at the top, and the rest are buried. A card is a
// head if it does not lie on a parent, and free if no child lies on it: heads are
// the demand for parents, and free cards the supply. The waste and the stock have
// no sequences.
type stack struct {
	columns [stackWidth]float32

	top, head engine.Card // of the run
	under     engine.Card // what moving the run uncovers or, where cards move singly, the top card
	size      uint8       // of the run
	breaks    uint8       // the buried heads

	run, buried, near engine.CardSet
	heads, free       engine.CardSet // of the buried cards
	nextHead          engine.CardSet // the topmost of heads
	needy             engine.CardSet // the heads, the run's too, but for Kings
	blockers          engine.CardSet // the heads, the run's too, over a lower card of their suit
	// takes holds the children of the free cards, the top one too, and spoilers those
	// children of the top card that would lie over a lower card of their suit.
	takes, spoilers engine.CardSet
	// demand counts the heads by their key, and supply the free cards by their children's.
	demand, supply keyCounts
}

// keyCounts holds a count of four bits for each key; see [engine.View.Key]. A word holds
// a suit's keys, the first eight in the low halves of its bytes.
type keyCounts [engine.CardLimit / 16]uint64

func (t *keyCounts) count(key engine.Card) { t[key/16%4] += 1 << (key%8*8 + key/8%2*4) }

func (t *keyCounts) add(u *keyCounts) {
	t[0] += u[0]
	t[1] += u[1]
	t[2] += u[2]
	t[3] += u[3]
}

// spell gives each count a byte.
func (t *keyCounts) spell(counts *[engine.CardLimit]uint8) {
	const low = 0x0f0f_0f0f_0f0f_0f0f
	for i, word := range t {
		binary.LittleEndian.PutUint64(counts[16*i:], word&low)
		binary.LittleEndian.PutUint64(counts[16*i+8:], word>>4&low)
	}
}

// The stack's own columns.
const (
	columnEmpty = iota
	columnHeight
	columnIsWaste
	columnIsStock
	columnRun
	columnBreaks
	columnOrdered
	columnRooted
	columnBlockers
	columnRunBlockers
	columnKingBlockers
	stackWidth
)

var stackNames = [...]string{
	columnEmpty: "empty", columnHeight: "height", columnIsWaste: "is_waste", columnIsStock: "is_stock",
	columnRun: "run", columnBreaks: "breaks", columnOrdered: "ordered", columnRooted: "rooted",
	columnBlockers: "blockers", columnRunBlockers: "run_blockers", columnKingBlockers: "king_blockers",
}

func (s *stack) read(v *engine.View, place engine.Place) {
	*s = stack{}
	switch place {
	case engine.Waste:
		s.readTalon(v, v.Waste())
		s.columns[columnIsWaste] = 1
	case engine.Stock:
		var buf [engine.MaxCards]engine.Card
		known := v.KnownStock()
		for i, c := range known {
			buf[len(known)-1-i] = c
		}
		s.readTalon(v, buf[:len(known)])
		s.columns[columnEmpty], s.columns[columnHeight] = flag(v.StockLen() == 0), depthScale[uint8(v.StockLen())]
		s.columns[columnIsStock] = 1
	default:
		s.readPile(v, v.Pile(int(place)), v.Run(int(place)))
	}
}

// readPile and readTalon read cards, which come bottom first, into an empty stack.
func (s *stack) readPile(v *engine.View, cards []engine.Card, run int) {
	if len(cards) == 0 {
		s.columns[columnEmpty] = 1
		return
	}
	rest, head := len(cards)-run, cards[0]
	for i, last := range cards[:rest] {
		if c := cards[i+1]; !v.Fits(c, last) {
			s.nextHead = head.Set()
			s.heads |= head.Set()
			s.free |= last.Set()
			s.demand.count(v.Key(head))
			s.supply.count(v.ChildKey(last))
			s.breaks++
			head = c
		}
	}
	s.readEither(v, cards, run)
	s.demand.count(v.Key(s.head))
	s.supply.count(v.ChildKey(s.top))
	s.takes = v.Children(s.free | s.top.Set())
	if v.RunMoves() {
		s.under = engine.NoCard
		if rest > 0 {
			s.under = cards[rest-1]
		}
	}
}

func (s *stack) readTalon(v *engine.View, cards []engine.Card) {
	if len(cards) == 0 {
		s.columns[columnEmpty] = 1
		return
	}
	s.breaks = uint8(len(cards) - 1)
	s.readEither(v, cards, 1)
	s.heads, s.free = s.buried, s.buried
	s.needy |= s.buried &^ engine.Kings
}

// readEither fills in what does not depend on the kind of stack, given its breaks.
func (s *stack) readEither(v *engine.View, cards []engine.Card, run int) {
	var blockers engine.CardSet
	rest := len(cards) - run
	for _, c := range cards[:rest] {
		blockers |= engine.CardSet(has(s.buried&c.Below())) << (c % engine.CardLimit)
		s.buried |= c.Set()
	}
	for _, c := range cards[max(0, rest-nearCards):rest] {
		s.near |= c.Set()
	}
	for _, c := range cards[rest:] {
		s.run |= c.Set()
	}
	// Cards that are face down are in no set, and are shown as no card.
	s.buried, s.near, s.run = s.buried&v.Cards(), s.near&v.Cards(), s.run&v.Cards()
	shown := func(i int) engine.Card {
		if i < 0 || cards[i] == engine.FaceDown {
			return engine.NoCard
		}
		return cards[i]
	}
	s.top, s.head, s.under, s.size = shown(len(cards)-1), shown(rest), shown(len(cards)-2), uint8(run)

	s.needy = (s.heads | s.run&s.head.Set()) &^ engine.Kings

	// A run descends, so none of its cards is over a lower one of the run.
	higher := s.buried.Above()
	blockers |= s.run & higher
	s.blockers = blockers & (s.heads | s.head.Set())
	s.spoilers = v.Children(s.run&s.top.Set()) & higher

	out := &s.columns
	out[columnHeight], out[columnRun], out[columnBreaks] = depthScale[uint8(len(cards))], countScale[s.size-1], countScale[s.breaks]
	out[columnOrdered], out[columnRooted] = flag(s.breaks == 0), flag(cards[0].Rank() == engine.King)
	out[columnBlockers], out[columnRunBlockers], out[columnKingBlockers] = scaled(blockers), scaled(s.run&higher), scaled(blockers&engine.Kings)
}
