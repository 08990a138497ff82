package dense

import "github.com/patience/patience/engine"

// The columns of a card. A run's head has only the first headWidth.
const (
	cardRank = iota
	cardKing
	cardUrgency
	cardFreeParents
	cardChildFlags
	cardHomeFlags   = cardChildFlags + numFlags
	cardParentFlags = cardHomeFlags + numFlags
)

const (
	cardChildBlocks = cardParentFlags + numFlags + iota
	cardWaitingChildren
	cardFreeEquals
	cardTopEquals
	cardWidth

	headWidth = cardHomeFlags
)

func cardNames() []string {
	names := []string{
		cardRank: "rank", cardKing: "king", cardUrgency: "urgency", cardFreeParents: "free_parents",
		cardChildBlocks: "child_blocks", cardWaitingChildren: "waiting_children", cardFreeEquals: "free_equals", cardTopEquals: "top_equals",
	}
	copy(names[cardChildFlags:], childFlagNames[:])
	copy(names[cardHomeFlags:], homeFlagNames[:])
	copy(names[cardParentFlags:], parentFlagNames[:])
	return names
}

// cardFlags holds each kind's byte of flags for each card, where [card.flags] says.
type cardFlags [4][engine.CardLimit]uint8

func (f *cardFlags) set(v *engine.View, sets *flagSets) {
	var kinds [len(f)][numFlags]engine.CardSet
	for i := range sets {
		s := &sets[i]
		kinds[childFlags][i], kinds[homeFlags][i] = v.Children(s[childFlags]), s[homeFlags]&v.Cards()
		kinds[parentFlags][i], kinds[lastFlags][i] = v.Parents(s[parentFlags]), v.Parents(s[lastFlags])
	}
	for kind := range f {
		transpose(&f[kind], &kinds[kind])
	}
}

func (e *Encoder) writeHead(out *[headWidth]float32, f *cardFlags, c *card) {
	copy4(out[cardRank:], e.progress[c.suit%engine.NumSuits][c.rank:])
	out[cardFreeParents] = few(e.counts[c.key+supply])
	writeBits(out[cardChildFlags:], f[childFlags][c.flags%engine.CardLimit])
}

func (e *Encoder) writeCard(out *[cardWidth]float32, f *cardFlags, c *card) {
	e.writeHead((*[headWidth]float32)(out[:]), f, c)
	at := c.flags % engine.CardLimit
	writeBits(out[cardHomeFlags:], f[homeFlags][at])
	writeBits(out[cardParentFlags:], f[parentFlags][at])
	out[cardChildBlocks], out[cardWaitingChildren] = bitColumns[f[lastFlags][at]][0], few(e.counts[c.childKey+demand])
	out[cardFreeEquals], out[cardTopEquals] = few(e.counts[c.childKey+supply]), few(e.counts[c.childKey+onTop])
}
