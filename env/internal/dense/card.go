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

func (r *relations) writeHead(out *[headWidth]float32, v *engine.View, c engine.Card) {
	if c == engine.NoCard {
		*out = [headWidth]float32{}
		return
	}
	copy4(out[cardRank:], r.progress[c.Suit()][c.Rank()][:])
	out[cardFreeParents] = countScale[r.supply[v.Key(c)]]
	writeBits(out[cardChildFlags:], r.childFlags[flagIndex[c]%engine.CardLimit])
}

func (r *relations) writeCard(out *[cardWidth]float32, v *engine.View, c engine.Card) {
	if c == engine.NoCard {
		*out = [cardWidth]float32{}
		return
	}
	at, key := flagIndex[c]%engine.CardLimit, v.ChildKey(c)
	// These three lines are writeHead, which is too large for the compiler to inline.
	copy4(out[cardRank:], r.progress[c.Suit()][c.Rank()][:])
	out[cardFreeParents] = countScale[r.supply[v.Key(c)]]
	writeBits(out[cardChildFlags:], r.childFlags[at])

	writeBits(out[cardHomeFlags:], r.homeFlags[at])
	writeBits(out[cardParentFlags:], r.parentFlags[at])
	out[cardChildBlocks], out[cardWaitingChildren] = bitColumns[r.blocking>>(c%engine.CardLimit)&1][0], countScale[r.demand[key]]
	out[cardFreeEquals], out[cardTopEquals] = countScale[r.supply[key]], countScale[r.onTop[key]]
}
