package env

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// Dense writes the dense tensor of v into dst, which must hold [DenseSpace.Len]
// values. It allocates nothing.
func Dense(dst []float32, v *engine.View) {
	var e encoder
	e.write(dst, v)
}

// A row holds the top card, the card under it, the run's head, the stack's own
// columns, and then how the stack stands to the others.
const (
	cardWidth     = 32
	headWidth     = 12 // the first of a card's columns
	headStart     = 2 * cardWidth
	stackStart    = headStart + headWidth
	relationStart = stackStart + stackWidth
)

// An encoder writes dense tensors. It remembers each stack, so that a move costs
// the reading of only two.
type encoder struct {
	fresh  uint32 // the stacks that are up to date, by place
	stacks [engine.Stock + 1]stack
}

// moved notes that m has been played.
func (e *encoder) moved(m engine.Move) { e.fresh &^= 1<<(m.From()%32) | 1<<(m.To()%32) }

func (e *encoder) write(dst []float32, v *engine.View) {
	n := v.NumPiles()
	all := uint32(1)<<n - 1 | 1<<engine.Waste | 1<<engine.Stock
	for stale := all &^ e.fresh; stale != 0; stale &= stale - 1 {
		place := engine.Place(bits.TrailingZeros32(stale))
		e.stacks[place].read(v, place)
	}
	e.fresh = all

	var r relations
	piles, waste, stock := e.stacks[:n], &e.stacks[engine.Waste], &e.stacks[engine.Stock]
	r.relate(v, piles, waste, stock)
	row := func(i int) *[DenseWidth]float32 { return (*[DenseWidth]float32)(dst[i*DenseWidth:]) }
	for i := range piles {
		r.writeStack(row(i), v, &piles[i])
	}
	r.writeStack(row(n), v, waste)
	r.writeStack(row(n+1), v, stock)
	r.writeGlobal(row(n+2), v, piles, waste, stock)
}

// The functions below copy through locals, which keeps the compiler from calling memmove.

func (r *relations) writeStack(row *[DenseWidth]float32, v *engine.View, s *stack) {
	r.writeCard((*[cardWidth]float32)(row[0:]), v, s.top)
	r.writeCard((*[cardWidth]float32)(row[cardWidth:]), v, s.under)
	r.writeHead((*[headWidth]float32)(row[headStart:]), v, s.head)
	own := s.columns
	*(*[stackWidth]float32)(row[stackStart:]) = own

	out := (*[DenseWidth - relationStart]float32)(row[relationStart:])
	flags := [4]float32(bitColumns[bit(s.size > 0 && int(s.size) <= r.carry)|has(s.run&^s.top.Set()&r.needed)<<1|
		has(s.near&r.needed)<<2|has(s.spoilers&r.moving)<<3][:])
	*(*[4]float32)(out[:]) = flags
	out[4], out[5] = scaled(s.buried&r.needed&r.scarce), scaled(s.buried&r.soon&r.scarce)
	out[6], out[7], out[8] = scaled(s.free&r.wanted), scaled(s.heads&r.children), scaled(r.fewParents(s, 0))
}

func (r *relations) writeHead(out *[headWidth]float32, v *engine.View, c engine.Card) {
	if c == engine.NoCard {
		*out = [headWidth]float32{}
		return
	}
	progress, flags := r.progress[c.Suit()][c.Rank()], bitColumns[r.childFlags[flagIndex(c)]]
	*(*[4]float32)(out[:]), *(*[8]float32)(out[4:]) = progress, flags
	out[3] = countScale[r.supply.of(v.Key(c))]
}

func (r *relations) writeCard(out *[cardWidth]float32, v *engine.View, c engine.Card) {
	if c == engine.NoCard {
		*out = [cardWidth]float32{}
		return
	}
	r.writeHead((*[headWidth]float32)(out[:]), v, c)
	home, parent := bitColumns[r.homeFlags[flagIndex(c)]], bitColumns[r.parentFlags[flagIndex(c)]]
	*(*[8]float32)(out[12:]), *(*[8]float32)(out[20:]) = home, parent
	key := v.ChildKey(c)
	out[28], out[29] = flag(r.blocking.Has(c)), countScale[r.demand.of(key)]
	out[30], out[31] = countScale[r.supply.of(key)], countScale[bits.OnesCount16(v.ParentPiles(key))]
}

func (r *relations) writeGlobal(row *[DenseWidth]float32, v *engine.View, piles []stack, waste, stock *stack) {
	// Each set of ranks spills three zeros into the columns that are written next.
	unseen := v.UnseenCards()
	writeRanks(row[0:], unseen|stock.run|stock.buried)
	writeRanks(row[13:], waste.run|waste.buried)
	writeRanks(row[26:], r.tops)
	writeRanks(row[39:], r.heads)
	writeRanks(row[52:], r.free)

	lowest, highest := engine.King, 0
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		row[65+2*suit], row[66+2*suit] = rankScale[high%16], rankScale[low%16]
		if v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			lowest, highest = min(lowest, low), max(highest, high)
		}
	}
	var breaks, ordered, rooted uint8
	var stranded engine.CardSet
	for i := range piles {
		s := &piles[i]
		breaks += s.breaks
		ordered += uint8(s.columns[columnOrdered])
		rooted += uint8(s.columns[columnRooted])
		stranded |= r.fewParents(s, 0)
	}
	kinds, empties := float32(max(1, count(unseen))), bits.OnesCount16(v.EmptyPiles())
	out := (*[23]float32)(row[73:])
	out[0] = float32(v.Home()) / float32(v.NumCards())
	out[1], out[2] = rankScale[lowest%16], rankScale[highest%16]
	out[3], out[4], out[5] = float32(v.StockLen())/engine.MaxCards, flag(v.StockLen() > 0), flag(v.StockLen() > v.Hidden())
	out[6], out[7] = float32(len(v.Waste()))/engine.MaxCards, depthScale[uint8(len(v.Waste()))]
	out[8], out[9] = flag(v.RedealsLeft() > 0), countScale[uint8(v.RedealsLeft())]
	out[10], out[11], out[12] = countScale[empties], flag(empties > 0), flag(empties > 1)
	out[13], out[14], out[15] = depthScale[breaks], depthScale[ordered], depthScale[rooted]
	out[16], out[17], out[18] = scaled(r.tops&r.needed), scaled(r.moving&r.children), scaled(stranded)
	out[19], out[20] = float32(count(unseen&r.needed))/kinds, float32(count(unseen&r.children))/kinds
	out[21], out[22] = float32(count(unseen&kings))/kinds, float32(count(unseen&r.wanted))/kinds
}

// writeRanks flags the ranks that s holds, from the Ace up, in 16 columns.
func writeRanks(out []float32, s engine.CardSet) {
	present := ranks(s) >> engine.Ace
	low, high := bitColumns[uint8(present)], bitColumns[uint8(present>>8)]
	*(*[8]float32)(out), *(*[8]float32)(out[8:]) = low, high
}
