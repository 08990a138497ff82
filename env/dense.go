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

// A row holds three cards, then the stack's own columns, then what it has buried.
const (
	cardWidth  = 12
	stackStart = 3 * cardWidth
	stackWidth = 20
	buriedAt   = stackStart + stackWidth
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
	piles := v.NumPiles()
	all := uint32(1)<<piles - 1 | 1<<engine.Waste | 1<<engine.Stock
	for stale := all &^ e.fresh; stale != 0; stale &= stale - 1 {
		place := engine.Place(bits.TrailingZeros32(stale))
		e.stacks[place].read(v, place)
	}
	e.fresh = all

	var r relations
	waste, stock := &e.stacks[engine.Waste], &e.stacks[engine.Stock]
	r.relate(v, e.stacks[:piles], waste)
	row := func(i int) *[DenseWidth]float32 { return (*[DenseWidth]float32)(dst[i*DenseWidth:]) }
	for i := range e.stacks[:piles] {
		r.writeStack(row(i), &e.stacks[i])
	}
	r.writeStack(row(piles), waste)
	r.writeStack(row(piles+1), stock)
	r.writeGlobal(row(piles+2), v, waste.cards|stock.cards)
}

// relations are what the rows of one tensor share.
type relations struct {
	progress [engine.NumSuits]*[16][4]float32
	// flags holds eight for each card, at the index that flagIndex gives.
	flags [engine.CardLimit]uint8

	tops, needed, soon, safe engine.CardSet
	// children fit on a top card. wanted are parents of a card at hand that does not.
	children, wanted engine.CardSet
}

// relate works out the flags of all cards at once, a set for each flag.
func (r *relations) relate(v *engine.View, piles []stack, waste *stack) {
	var tops, heads, beneath, shown, twice engine.CardSet
	for i := range piles {
		s := &piles[i]
		tops |= s.shown[0].card.Set()
		heads |= s.head.Set()
		beneath |= s.beneath.Set()
		twice |= shown & s.shownSet
		shown |= s.shownSet
	}
	twice |= shown & waste.shownSet
	shown |= waste.shownSet

	all, wasteTop := v.Cards(), waste.shown[0].card.Set()
	atHand := (tops | heads | wasteTop) & all
	r.tops, r.needed, r.soon = tops&all, v.Needed(), v.Needed()<<1&all
	r.children = v.Children(r.tops)
	r.wanted = v.Parents(atHand &^ r.children)
	r.safe = r.needed &^ v.Parents(v.Remaining())
	transpose(&r.flags, r.safe, r.children, v.Parents(atHand), v.Children((beneath|wasteTop)&all),
		v.Children(v.UnseenCards()), twice, shown<<1&all, shown>>1&all)
	for suit := range r.progress {
		high, low := v.Foundations(engine.Suit(suit))
		r.progress[suit] = &progressColumns[high*(high+1)/2+low]
	}
}

func (r *relations) writeStack(row *[DenseWidth]float32, s *stack) {
	r.writeCard((*[cardWidth]float32)(row[0:]), s.shown[0])
	r.writeCard((*[cardWidth]float32)(row[cardWidth:]), s.shown[1])
	r.writeCard((*[cardWidth]float32)(row[2*cardWidth:]), s.shown[2])
	own := s.columns
	*(*[stackWidth]float32)(row[stackStart:]) = own
	buried := bitColumns[has(s.near&r.needed)|has(s.middle&r.needed)<<1|has(s.cards&r.needed)<<2|
		has(s.near&r.soon)<<3|has(s.cards&r.soon)<<4|
		has(s.near&r.wanted)<<5|has(s.cards&r.wanted)<<6|has(s.near&r.children)<<7]
	*(*[8]float32)(row[buriedAt:]) = buried
}

// writeCard copies through locals, which keeps the compiler from calling memmove.
func (r *relations) writeCard(out *[cardWidth]float32, c shownCard) {
	progress, flags := r.progress[c.card.Suit()][c.card.Rank()], bitColumns[r.flags[c.flagIndex%engine.CardLimit]]
	*(*[4]float32)(out[:]), *(*[8]float32)(out[4:]) = progress, flags
}

func (r *relations) writeGlobal(row *[DenseWidth]float32, v *engine.View, talon engine.CardSet) {
	// Each set of ranks spills three zeros into the columns that are written next.
	unseen := v.UnseenCards()
	writeRanks(row[0:], unseen)
	writeRanks(row[13:], r.tops)
	writeRanks(row[26:], talon)

	lowest, highest := engine.King, 0
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		row[39+2*suit], row[40+2*suit] = rankScale[high%16], rankScale[low%16]
		if v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			lowest, highest = min(lowest, low), max(highest, high)
		}
	}
	kinds := float32(max(1, count(unseen)))
	out := (*[17]float32)(row[47:])
	out[0] = float32(v.Home()) / float32(v.NumCards())
	out[1], out[2] = rankScale[lowest%16], rankScale[highest%16]
	out[3], out[4], out[5] = depthScale[uint8(v.StockLen())], depthScale[uint8(v.Hidden())], depthScale[uint8(len(v.Waste()))]
	out[6], out[7] = flag(v.RedealsLeft() > 0), rankScale[v.RedealsLeft()%16]
	out[8], out[9] = quarterScale[bits.OnesCount16(v.EmptyPiles())], flag(v.EmptyPiles() != 0)
	out[10], out[11] = quarterScale[count(r.tops&r.needed)], flag(r.safe&(r.tops|v.WasteTop().Set()) != 0)
	out[12], out[13] = float32(count(unseen&r.needed))/kinds, float32(count(unseen&r.children))/kinds
	out[14], out[15] = float32(count(unseen&kings))/kinds, float32(count(unseen&r.wanted))/kinds
	out[16] = flag(v.StockLen() > v.Hidden())
}

// writeRanks flags the ranks that s holds, from the Ace up, in 16 columns.
func writeRanks(out []float32, s engine.CardSet) {
	present := ranks(s) >> engine.Ace
	low, high := bitColumns[uint8(present)], bitColumns[uint8(present>>8)]
	*(*[8]float32)(out), *(*[8]float32)(out[8:]) = low, high
}
