package dense

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// A stack is what the dense tensor needs of a pile, the waste or the known stock,
// as far as that depends on its own cards alone.
//
// Its run is the cards in sequence at the top, and the rest are buried. A card is a head if it
// does not lie on a parent, and free if no child lies on it: heads are the demand for parents, and
// free cards the supply. With the bottom card first, and any suit building:
//
//	          buried  |   run
//	          9  8  4 | 7  6  5
//	head      x     x | x
//	free         x  x |       x
//
// The waste and the stock have no sequences, so there every card is both.
type stack struct {
	sets
	columns [stackWidth]float32
	size    float32 // of the run, or noRun

	top, head card  // of the run
	under     card  // what moving the run uncovers or, where cards move singly, the top card
	depth     uint8 // the buried cards
}

// sets are a stack's cards. The kernels load them four at a time, in the groups below, so their
// order is fixed. They count those of the first twelve that [relations.masks] lets through, and join
// all of them over the piles.
type sets struct {
	runBelowTop engine.CardSet
	// wouldBlock holds those children of the top card that would lie over a lower card of their suit.
	wouldBlock engine.CardSet
	buried     engine.CardSet
	heads      engine.CardSet // of the buried cards

	near        engine.CardSet // the topmost three buried cards
	buriedAgain engine.CardSet // buried once more, since two columns count it
	free        engine.CardSet // of the buried cards
	// headsWithParent holds the heads that have a free parent in this same stack, which is of no use to
	// them. It and headsWithoutParent have the head of the run too, but no King.
	headsWithParent engine.CardSet

	underSet           engine.CardSet // see stack.under
	nextHead           engine.CardSet // the topmost of heads
	blockers           engine.CardSet // the heads, the run's too, over a lower card of their suit
	headsWithoutParent engine.CardSet

	topSet, headSet engine.CardSet // the run's two ends
	takes           engine.CardSet // the children of the free cards, the top one too
	counts          pileCounts
}

// pileCounts are the counts that are summed over the piles.
type pileCounts struct {
	breaks, ordered, rooted uint8
	_                       [5]uint8 // fills the room of a set
}

func (s *sets) run() engine.CardSet { return s.topSet | s.runBelowTop }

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

// noRun is the size of an empty stack, which is more than can be carried.
const noRun = engine.MaxCards

var emptyStack = stack{columns: [stackWidth]float32{columnEmpty: 1}, size: noRun}

func (e *Encoder) readPile(v *engine.View, i int) {
	s, cards := &e.stacks[i], v.Pile(i)
	depth, layers := len(cards)-v.Run(i), e.layers[e.bases[i]:]
	if depth != int(s.depth) {
		e.unbury(layers[depth : s.depth+1])
	}
	if s.topSet != 0 {
		e.countRun(s, -1)
	}
	if len(cards) == 0 {
		*s = emptyStack
		return
	}
	l, top, head := &layers[depth], cards[len(cards)-1], cards[depth]
	var belowTop engine.CardSet
	under := l.last[0]
	for _, c := range cards[depth : len(cards)-1] {
		belowTop |= c.Set()
	}
	if belowTop != 0 && !v.RunMoves() {
		under = cards[len(cards)-2]
	}
	s.runBelowTop, s.takes, s.nextHead = belowTop, v.Children(l.free|top.Set()), l.topHead.Set()&v.Cards()
	s.top, s.head, s.under = *e.tables.card(top), *e.tables.card(head), *e.tables.card(under)
	s.topSet, s.headSet, s.underSet = top.Set(), head.Set(), under.Set()&v.Cards()
	s.read(v, l, depth, len(cards), cards[0])
	e.countRun(s, 1)
}

func (e *Encoder) countRun(s *stack, n float32) {
	e.counts[s.head.key+demand] += n
	e.counts[s.top.childKey+supply] += n
	e.counts[s.top.childKey+onTop] += n
}

// readWaste reads the waste, from which so many cards have been taken since it was last read.
func (e *Encoder) readWaste(s *stack, v *engine.View, taken uint8) {
	cards, layers := v.Waste(), e.layers[e.bases[v.NumPiles()]:]
	if len(cards) == 0 {
		*s = emptyStack
	} else {
		depth := len(cards) - 1
		for i := max(0, int(s.depth)-int(taken)); i < depth; i++ {
			layers[i+1].coverInTalon(&layers[i], v, cards[i])
		}
		e.readTalon(s, v, &layers[depth], cards[depth], cards[0])
	}
	s.columns[columnIsWaste] = 1
}

func (e *Encoder) readStock(s *stack, v *engine.View) {
	const end = len(e.layers) - 1
	if cards := v.KnownStock(); len(cards) == 0 {
		*s = emptyStack
	} else {
		depth := len(cards) - 1
		for i := int(s.depth); i < depth; i++ {
			e.layers[end-i-1].coverInTalon(&e.layers[end-i], v, cards[depth-i])
		}
		e.readTalon(s, v, &e.layers[end-depth], cards[0], cards[depth])
	}
	s.columns[columnEmpty], s.columns[columnHeight] = flag(v.StockLen() == 0), depthScale[uint8(v.StockLen())]
	s.columns[columnIsStock] = 1
}

func (e *Encoder) readTalon(s *stack, v *engine.View, l *layer, top, bottom engine.Card) {
	s.top, s.head, s.under = *e.tables.card(top), *e.tables.card(top), *e.tables.card(l.last[0])
	s.topSet, s.headSet = top.Set()&v.Cards(), top.Set()&v.Cards()
	s.read(v, l, int(l.breaks), int(l.breaks)+1, bottom)
}

// read fills in what a pile and the talon have alike, given the layer of the buried cards.
func (s *stack) read(v *engine.View, l *layer, depth, height int, bottom engine.Card) {
	s.buried, s.buriedAgain, s.near, s.heads, s.free = l.buried, l.buried, l.near, l.heads, l.free
	heads := l.heads | s.headSet
	s.headsWithParent, s.headsWithoutParent = heads&^engine.Kings&s.takes, heads&^engine.Kings&^s.takes

	// A run descends, so none of its cards is over a lower one of the run.
	higher := l.buried.Above()
	runBlockers := s.run() & higher
	blockers := l.blockers | runBlockers
	s.blockers, s.wouldBlock = blockers&heads, v.Children(s.topSet)&higher

	ordered, rooted := bit.Of(l.breaks == 0), bit.Of(bottom.Rank() == engine.King)
	s.counts.breaks, s.counts.ordered, s.counts.rooted = l.breaks, uint8(ordered), uint8(rooted)
	s.depth, s.size = uint8(depth), float32(height-depth)
	out := &s.columns
	out[columnEmpty], out[columnHeight], out[columnRun] = 0, depthScale[uint8(height)], countScale[uint8(height-depth-1)]
	out[columnBreaks], out[columnOrdered], out[columnRooted] = countScale[l.breaks], bitColumns[ordered][0], bitColumns[rooted][0]
	out[columnBlockers], out[columnRunBlockers], out[columnKingBlockers] = scaled(blockers), scaled(runBlockers), scaled(blockers&engine.Kings)
}

// A tableau is what the piles add up to. Its sets are their unions, and its counts their sum.
type tableau struct {
	sets
	// These hold the cards that at least two piles take, and at least three.
	takenTwice, takenThrice engine.CardSet
}

// sum is the twin of sumAVX2, but for the sets that nothing reads.
func (t *tableau) sum(piles []stack) {
	for i := range piles {
		s := &piles[i]
		t.takenThrice |= t.takenTwice & s.takes
		t.takenTwice |= t.takes & s.takes
		t.takes, t.headsWithParent, t.headsWithoutParent = t.takes|s.takes, t.headsWithParent|s.headsWithParent, t.headsWithoutParent|s.headsWithoutParent
		t.topSet, t.runBelowTop, t.headSet, t.underSet = t.topSet|s.topSet, t.runBelowTop|s.runBelowTop, t.headSet|s.headSet, t.underSet|s.underSet
		t.heads, t.nextHead, t.free, t.blockers = t.heads|s.heads, t.nextHead|s.nextHead, t.free|s.free, t.blockers|s.blockers
		t.counts.breaks += s.counts.breaks
		t.counts.ordered += s.counts.ordered
		t.counts.rooted += s.counts.rooted
	}
}
