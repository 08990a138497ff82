package env

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// Dense writes the dense tensor of v into dst, which must hold [DenseSpace.Len]
// values. It allocates nothing.
func Dense(dst []float32, v *engine.View) {
	var e encoder
	piles := v.NumPiles()
	e.measure(v)
	for i := range piles {
		e.scan(&e.stacks[i], v.Pile(i), v.Run(i), v.RunMoves())
	}
	e.scan(&e.stacks[piles], v.Waste(), 1, false)
	var stock [engine.MaxCards]engine.Card
	known := v.KnownStock()
	for i, c := range known {
		stock[len(known)-1-i] = c
	}
	e.scan(&e.stacks[piles+1], stock[:len(known)], 1, false)
	e.relate(v)

	row := func(i int) *[DenseWidth]float32 { return (*[DenseWidth]float32)(dst[i*DenseWidth:]) }
	for i := range piles + 2 {
		e.writeStack(row(i), &e.stacks[i], v)
	}
	row(piles)[columnIsWaste], row(piles + 1)[columnIsStock] = 1, 1
	if v.Hidden() > 0 {
		row(piles + 1)[columnEmpty], row(piles + 1)[columnHeight] = 0, depthScale[v.Hidden()]
	}
	e.writeGlobal(row(piles+2), v)
}

const (
	cardWidth     = 16
	columnEmpty   = 3 * cardWidth
	columnHeight  = columnEmpty + 1
	columnIsWaste = columnEmpty + 4
	columnIsStock = columnEmpty + 5

	aces  engine.CardSet = 0x0002_0002_0002_0002
	kings                = aces << (engine.King - engine.Ace)
)

// An encoder holds what the rows of one tensor share.
type encoder struct {
	// distance holds each card's near distance from its foundation, the number of
	// cards that must go home first, and above it four bits of far distance.
	distance [engine.NumSuits][16]uint8
	// shallow holds, inverted, the number of cards above each card's shallowest
	// known copy, so 0 stands for none.
	shallow [engine.CardLimit]uint8
	// flags holds a byte for each card; see transpose.
	flags  [8]uint64
	stacks [engine.MaxPiles + 2]stack

	tops, safe, soon engine.CardSet
	// wantedParents would take a card at hand that has no parent on top, and
	// children fit on a top card.
	wantedParents, children engine.CardSet
}

// A stack is what is known of a pile, the waste or the stock.
type stack struct {
	cards engine.CardSet
	// wanted is distance<<8 | depth of the card that is nearest to going home.
	wanted      uint16
	height, run uint8
	bottom      engine.Card
	shown       [3]shownCard
}

// A shownCard is one of the three that a row describes in full.
type shownCard struct {
	card        engine.Card
	depth       uint8
	coversLower bool
}

func (e *encoder) measure(v *engine.View) {
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		e.distance[suit] = distances[high][low]
	}
}

func (e *encoder) distanceOf(c engine.Card) uint8 { return e.distance[c.Suit()][c.Rank()] }

// scan reads a stack's cards, bottom first. The cards shown are the top one; the
// run's head where runs move, else the card under the top; and the first card
// under both that one and the run.
func (e *encoder) scan(s *stack, cards []engine.Card, run int, runMoves bool) {
	if len(cards) == 0 {
		return
	}
	var (
		set    engine.CardSet
		wanted = uint32(0xffff)
		depths = [3]int{0, 1, max(run, 2)}
	)
	if runMoves {
		depths = [3]int{0, run - 1, run}
	}
	depth := len(cards)
	for k := len(depths) - 1; k >= 0; k-- {
		if depths[k] >= len(cards) {
			continue
		}
		for _, c := range cards[len(cards)-depth : len(cards)-depths[k]] {
			depth--
			c %= engine.CardLimit
			set |= c.Set()
			e.shallow[c] = max(e.shallow[c], ^uint8(depth))
			wanted = min(wanted, uint32(e.distanceOf(c)&15)<<8|uint32(depth))
		}
		c := cards[len(cards)-1-depth]
		s.shown[k] = shownCard{c, uint8(depth), set&(c.Set()-(c&^15).Set()) != 0}
	}
	s.cards, s.wanted, s.height, s.run, s.bottom = set, uint16(wanted), uint8(len(cards)), uint8(run), cards[0]
}

// relate works out the flags of all cards at once, a set for each flag.
func (e *encoder) relate(v *engine.View) {
	piles := v.NumPiles()
	var tops, heads, beneath engine.CardSet
	for i := range e.stacks[:piles] {
		shown := &e.stacks[i].shown
		tops |= shown[0].card.Set()
		heads |= shown[1].card.Set()
		beneath |= shown[2].card.Set()
	}
	if !v.RunMoves() {
		heads, beneath = 0, heads
	}
	all := v.Cards()
	atHand := (tops | heads | v.WasteTop().Set()) & all
	e.tops = tops & all
	e.children = v.Children(e.tops)
	e.wantedParents = v.Parents(atHand &^ e.children)
	e.safe = v.Needed() &^ v.Parents(v.Remaining())
	e.soon = v.Needed() << 1 & all
	e.flags = [8]uint64{
		uint64(v.Needed()),
		uint64(e.safe),
		uint64(e.soon),
		uint64(e.children),
		uint64(v.Parents(atHand)),
		uint64(v.Children((beneath | v.WasteTop().Set()) & all)),
		uint64(v.Children(v.UnseenCards())),
		uint64(v.UnseenCards()),
	}
	transpose(&e.flags)
}

// transpose turns eight sets into a byte for each card: bit c of word k becomes
// bit k of byte c/8 of word c%8.
func transpose(w *[8]uint64) {
	swap := func(a, b int, shift uint, mask uint64) {
		t := (w[a]>>shift ^ w[b]) & mask
		w[a] ^= t << shift
		w[b] ^= t
	}
	for i := range 4 {
		swap(i, i+4, 4, 0x0f0f_0f0f_0f0f_0f0f)
	}
	for _, i := range [...]int{0, 1, 4, 5} {
		swap(i, i+2, 2, 0x3333_3333_3333_3333)
	}
	for i := range 4 {
		swap(2*i, 2*i+1, 1, 0x5555_5555_5555_5555)
	}
}

func (e *encoder) writeStack(row *[DenseWidth]float32, s *stack, v *engine.View) {
	if s.height == 0 {
		*row = [DenseWidth]float32{columnEmpty: 1}
		return
	}
	for k := range s.shown {
		e.writeCard((*[cardWidth]float32)(row[k*cardWidth:]), s.shown[k])
	}
	out := (*[DenseWidth - columnEmpty]float32)(row[columnEmpty:])
	out[0] = 0
	out[1] = depthScale[s.height]
	out[2] = rankScale[s.run%16]
	out[3] = depthScale[s.height-s.run]
	out[4], out[5] = 0, 0
	out[6] = flag(v.Fills(s.bottom))
	out[7] = quarters(s.cards & kings)
	out[8] = rankScale[s.wanted>>8%16]
	out[9] = depthScale[uint8(s.wanted)]
	out[10] = reach[^uint8(s.wanted)]
	out[11] = quarters(s.cards & v.Needed())
	out[12] = quarters(s.cards & e.soon)
	out[13] = flag(s.cards&e.wantedParents != 0)
	out[14] = flag(s.cards&e.children != 0)
	out[15] = rankScale[s.bottom.Rank()]
}

func (e *encoder) writeCard(out *[cardWidth]float32, s shownCard) {
	c := s.card % engine.CardLimit
	if c == engine.NoCard || c == engine.FaceDown {
		*out = [cardWidth]float32{}
		return
	}
	*(*[2]float32)(out[0:]) = rankColumns[c.Rank()]
	*(*[2]float32)(out[2:]) = distanceColumns[e.distanceOf(c)]
	*(*[8]float32)(out[4:]) = flagColumns[uint8(e.flags[c%8]>>(c&^7))]
	out[12] = flag(e.shallow[c] == ^s.depth)
	out[13] = flag(s.coversLower)
	out[14] = reach[e.shallow[(c-1)%engine.CardLimit]]
	out[15] = reach[e.shallow[(c+1)%engine.CardLimit]]
}

func (e *encoder) writeGlobal(row *[DenseWidth]float32, v *engine.View) {
	lowest, highest := engine.King, 0
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		row[17+2*suit], row[18+2*suit] = rankScale[high], rankScale[low]
		if v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			lowest, highest = min(lowest, low), max(highest, high)
		}
	}
	unseen, perCard := v.UnseenCards(), 1/float32(v.NumCards())
	kinds := float32(max(1, bits.OnesCount64(uint64(unseen))))
	ofUnseen := func(s engine.CardSet) float32 { return float32(bits.OnesCount64(uint64(s&unseen))) / kinds }
	row[0] = min(1, float32(v.Home())*perCard)
	row[1], row[2] = rankScale[lowest], rankScale[highest]
	row[3], row[4], row[5] = depthScale[v.StockLen()], depthScale[v.Hidden()], depthScale[len(v.Waste())]
	row[6], row[7] = flag(v.RedealsLeft() > 0), float32(v.RedealsLeft())/engine.MaxRedeals
	row[8], row[9] = quarters(engine.CardSet(v.EmptyPiles())), flag(v.EmptyPiles() != 0)
	row[10], row[11] = quarters(e.tops&v.Needed()), flag(e.safe&(e.tops|v.WasteTop().Set()) != 0)
	row[12], row[13], row[14], row[15] = ofUnseen(v.Needed()), ofUnseen(e.children), ofUnseen(kings), ofUnseen(e.wantedParents)
	row[16] = flag(len(v.KnownStock()) > 0)

	talon := e.stacks[v.NumPiles()].cards | e.stacks[v.NumPiles()+1].cards
	for i, set := range [...]engine.CardSet{unseen, e.tops, talon} {
		out := row[25+i*engine.King:][:engine.King]
		for rank := range out {
			out[rank] = quarters(set >> rank & aces)
		}
	}
}

func flag(b bool) float32 {
	var i int
	if b {
		i = 1
	}
	return [2]float32{0, 1}[i]
}

// quarters counts the cards of s, up to four, in quarters.
func quarters(s engine.CardSet) float32 { return quarterScale[bits.OnesCount64(uint64(s))] }
