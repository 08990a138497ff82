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

func (r *relations) writeStack(row *[DenseWidth]float32, v *engine.View, s *stack) {
	r.writeCard((*[cardWidth]float32)(row[0:]), v, s.top)
	r.writeCard((*[cardWidth]float32)(row[cardWidth:]), v, s.under)
	r.writeHead((*[headWidth]float32)(row[headStart:]), v, s.head)
	copy4(row[stackStart:], s.columns[:])
	copy4(row[stackStart+4:], s.columns[4:])
	copy4(row[relationStart-4:], s.columns[stackWidth-4:])

	// An empty stack's size-1 wraps round, so it never carries.
	out := row[relationStart:]
	copy4(out, bitColumns[bit(s.size-1 < r.carry)|has(s.run&^s.top.Set()&r.needed)<<1|
		has(s.near&r.needed)<<2|has(s.spoilers&r.moving)<<3][:])
	out[4], out[5] = scaled(s.buried&r.needed&r.scarce), scaled(s.buried&r.soon&r.scarce)
	out[6], out[7], out[8] = scaled(s.free&r.wanted), scaled(s.heads&r.children), scaled(r.fewParents(s, 0))
}

func (r *relations) writeHead(out *[headWidth]float32, v *engine.View, c engine.Card) {
	if c == engine.NoCard {
		*out = [headWidth]float32{}
		return
	}
	copy4(out[:], r.progress[c.Suit()][c.Rank()][:])
	out[3] = countScale[r.supply[v.Key(c)]]
	writeBits(out[4:], r.childFlags[flagIndex[c]%engine.CardLimit])
}

func (r *relations) writeCard(out *[cardWidth]float32, v *engine.View, c engine.Card) {
	if c == engine.NoCard {
		*out = [cardWidth]float32{}
		return
	}
	at, key := flagIndex[c]%engine.CardLimit, v.ChildKey(c)
	// These three lines are writeHead, which is too large for the compiler to inline.
	copy4(out[:], r.progress[c.Suit()][c.Rank()][:])
	out[3] = countScale[r.supply[v.Key(c)]]
	writeBits(out[4:], r.childFlags[at])
	writeBits(out[12:], r.homeFlags[at])
	writeBits(out[20:], r.parentFlags[at])
	out[28], out[29] = bitColumns[r.blocking>>(c%engine.CardLimit)&1][0], countScale[r.demand[key]]
	out[30], out[31] = countScale[r.supply[key]], countScale[r.onTop[key]]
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
	var breaks uint8
	var ordered, rooted float32
	for i := range piles {
		s := &piles[i]
		breaks += s.breaks
		ordered += s.columns[columnOrdered]
		rooted += s.columns[columnRooted]
	}
	kinds, empties := float32(max(1, unseen.Len())), bits.OnesCount16(v.EmptyPiles())
	out := (*[23]float32)(row[73:])
	out[0] = float32(v.Home()) / float32(v.NumCards())
	out[1], out[2] = rankScale[lowest%16], rankScale[highest%16]
	out[3], out[4], out[5] = float32(v.StockLen())/engine.MaxCards, flag(v.StockLen() > 0), flag(v.StockLen() > v.Hidden())
	out[6], out[7] = float32(len(v.Waste()))/engine.MaxCards, depthScale[uint8(len(v.Waste()))]
	out[8], out[9] = flag(v.RedealsLeft() > 0), countScale[uint8(v.RedealsLeft())]
	out[10], out[11], out[12] = countScale[empties], flag(empties > 0), flag(empties > 1)
	out[13], out[14], out[15] = depthScale[breaks], depthScale[uint8(ordered)], depthScale[uint8(rooted)]
	out[16], out[17], out[18] = scaled(r.tops&r.needed), scaled(r.moving&r.children), scaled(r.stranded)
	out[19], out[20] = float32((unseen&r.needed).Len())/kinds, float32((unseen&r.children).Len())/kinds
	out[21], out[22] = float32((unseen&engine.Kings).Len())/kinds, float32((unseen&r.wanted).Len())/kinds
}

// writeRanks flags the ranks that s holds, from the Ace up, in 16 columns.
func writeRanks(out []float32, s engine.CardSet) {
	present := s.Ranks() >> engine.Ace
	writeBits(out, uint8(present))
	writeBits(out[8:], uint8(present>>8))
}

// writeBits spells out a byte in eight columns.
func writeBits(out []float32, flags uint8) {
	copy4(out, bitColumns[flags][:])
	copy4(out[4:], bitColumns[flags][4:])
}

// copy4 copies four values, the most that the compiler moves without calling memmove.
func copy4(dst, src []float32) { *(*[4]float32)(dst) = [4]float32(src) }
