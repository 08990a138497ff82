package policynet

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/kernel"
)

// A site says where one copy of a card lies, in words that hold for every pile.
const (
	// siteHome is also the site of the twin that a card of a single deck lacks.
	siteHome = iota
	siteUnseen
	// siteTableau is followed by a site for each depth in runs, seat, and whether a child lies on the card.
	siteTableau
	// siteStock is followed by a site for each depth, and siteWaste by those with no redeal left
	// and then those with one.
	siteStock = siteTableau + runDepths*numSeats*2
	siteWaste = siteStock + talonDepths
	numSites  = siteWaste + 2*talonDepths

	// Greater depths share the last site.
	runDepths   = 5
	talonDepths = 7
)

// A card's seat is what it lies on.
const (
	onParent = iota
	onOther
	onTable
	numSeats
)

// talonDepth groups the depths 0, 1, 2, 3, 4 to 7, 8 to 15, and the rest.
func talonDepth(depth int) int { return min(depth, bits.Len(uint(depth))+1, talonDepths-1) }

// The relations that one card can have to another.
const (
	itself = iota
	twin   // the other copy
	equal  // has the same parents, in another suit
	parent
	child
	before // in its suit
	after
	numRelations
)

// A card's tokens are one for each relative, by relation and site; its rank; and how far that is
// above its suit's higher foundation, and above the lower.
const (
	tokenRank     = numRelations * numSites
	tokenOverHigh = tokenRank + engine.King
	tokenOverLow  = tokenOverHigh + gaps
	numCardTokens = tokenOverLow + gaps

	gaps = 8
)

// The whole position's tokens are the redeals left, the size of the stock in fours, and the
// height of each foundation.
const (
	tokenStock     = engine.MaxRedeals + 1
	tokenHeight    = tokenStock + engine.MaxCards/4 + 1
	numWholeTokens = tokenHeight + engine.King + 1
)

// Numbering returns the numbers of the sites and tokens, for another library to build the network with.
func Numbering() map[string]any {
	depths := make([]int, engine.MaxCards)
	for depth := range depths {
		depths[depth] = talonDepth(depth)
	}
	return map[string]any{
		"king": engine.King, "suits": engine.NumSuits, "suit_step": int(engine.NewCard(0, 1)),
		"run_depths": runDepths, "talon_depths": talonDepths, "depth_groups": depths, "gaps": gaps,
		"seats": numSeats, "on_parent": onParent, "on_other": onOther, "on_table": onTable,
		"sites": numSites, "site_home": siteHome, "site_unseen": siteUnseen, "site_tableau": siteTableau, "site_stock": siteStock, "site_waste": siteWaste,
		"itself": itself, "twin": twin, "token_rank": tokenRank, "token_over_high": tokenOverHigh, "token_over_low": tokenOverLow,
		"token_stock": tokenStock, "token_height": tokenHeight,
		"to_pile": toPile, "to_foundation": toFoundation, "of_run": ofRun, "first_cell": env.ActionConcede + 1,
	}
}

// A relative is one copy of a card that is related to another.
type relative struct {
	// token is that of the relation and the first site.
	token int32
	// copy is as [copyOf] numbers it.
	copy uint8
}

// sites holds the site of each copy of each card.
type sites [engine.CardLimit * engine.MaxDecks]uint8

// A tokenizer reads cards observations as bags of tokens. Of the rules it knows only which
// cards fit on which.
type tokenizer struct {
	net    *Net
	rules  engine.View
	places []engine.Place // in the order of the dense tensor's rows
	// relatives has a list for each card. Its own copies are not in it.
	relatives [engine.CardLimit][]relative
	// perCard is the most tokens that a card has.
	perCard int
}

func newTokenizer(n *Net) *tokenizer {
	game := n.game
	deal, _ := game.Deal(game.Pack(nil)) // the game's own pack always deals
	t := &tokenizer{net: n, rules: deal.View}
	for i := range game.NumPiles() {
		t.places = append(t.places, engine.Place(i))
	}
	t.places = append(t.places, engine.Waste, engine.Stock)

	v := &t.rules
	for c := range v.Cards().All() {
		for relation, cards := range [numRelations]engine.CardSet{
			equal:  v.WithKeys(v.Keys(c.Set())) &^ c.Set(),
			parent: v.Parents(c.Set()), child: v.Children(c.Set()),
			before: (c - 1).Set(), after: (c + 1).Set(),
		} {
			for other := range (cards & v.Cards()).All() {
				for deck := range v.Decks() {
					t.relatives[c] = append(t.relatives[c], relative{int32(relation * numSites), copyOf(other, deck)})
				}
			}
		}
		const own = 5 // itself, its twin, its rank and the two gaps
		t.perCard = max(t.perCard, len(t.relatives[c])+own)
	}
	return t
}

func copyOf(c engine.Card, deck int) uint8 { return uint8(c)*engine.MaxDecks + uint8(deck) }

// perWhole returns the number of tokens that the whole position has.
func (t *tokenizer) perWhole() int { return 2 + t.rules.NumCards()/engine.King }

// section returns the cards that lie in a section of the observation.
func section(observation []uint8, start, end int) []uint8 {
	if n := slices.Index(observation[start:end], 0); n >= 0 {
		end = start + n
	}
	return observation[start:end]
}

// tokenize adds a bag to cards for each card of each place, top card first, and one to wholes.
// It returns the number of cards in each place.
func (t *tokenizer) tokenize(cards, wholes *kernel.Bags, observation []uint8) (sizes [engine.MaxPiles + 2]int) {
	var (
		at      sites // a copy that is not found is home
		found   [engine.CardLimit]uint8
		shown   = make([]uint8, 0, engine.MaxCards) // the copies, in the order of their bags
		redeals = int(observation[len(observation)-1])
	)
	note := func(c uint8, site int) uint8 {
		own := copyOf(engine.Card(c), int(found[c]))
		found[c]++
		at[own] = uint8(site)
		return own
	}
	for i, p := range t.places {
		start, end := t.net.cards.Section(p)
		pile := section(observation, start, end)
		sizes[i] = len(pile)
		runs, underChild := 0, 0
		for depth, c := range pile {
			var site int
			switch p {
			case engine.Stock:
				site = siteStock + talonDepth(depth)
			case engine.Waste:
				site = siteWaste + min(redeals, 1)*talonDepths + talonDepth(depth)
			default:
				seat := t.seat(pile[depth:])
				site = siteTableau + (min(runs, runDepths-1)*numSeats+seat)*2 + underChild
				if underChild = 1; seat != onParent {
					runs, underChild = runs+1, 0
				}
			}
			shown = append(shown, note(c, site))
		}
	}
	start, end := t.net.cards.UnseenSection()
	unseen := section(observation, start, end)
	for _, c := range unseen {
		note(c, siteUnseen)
	}

	var high, low [engine.NumSuits]int
	start, end = t.net.cards.Section(engine.Foundation)
	for i, top := range observation[start:end] {
		c := engine.Card(top)
		wholes.Rows = append(wholes.Rows, int32(tokenHeight+c.Rank()))
		high[c.Suit()] = max(high[c.Suit()], c.Rank())
		if (i+1)%t.rules.Decks() == 0 {
			low[c.Suit()] = max(low[c.Suit()], c.Rank())
		}
	}
	wholes.Close(int32(redeals), int32(tokenStock+(sizes[len(t.places)-1]+len(unseen)+3)/4))

	for _, own := range shown {
		c := engine.Card(own / engine.MaxDecks)
		relatives, n := t.relatives[c], len(cards.Rows)
		cards.Rows = slices.Grow(cards.Rows, t.perCard)[:n+len(relatives)]
		for i, bag := 0, cards.Rows[n:]; i < len(bag) && i < len(relatives); i++ {
			bag[i] = relatives[i].token + int32(at[relatives[i].copy%uint8(len(at))])
		}
		over := func(height int) int32 { return int32(min(max(c.Rank()-height, 0), gaps-1)) }
		cards.Close(itself*numSites+int32(at[own]), twin*numSites+int32(at[own^1]), int32(tokenRank+c.Rank()-1),
			tokenOverHigh+over(high[c.Suit()]), tokenOverLow+over(low[c.Suit()]))
	}
	return sizes
}

// seat returns the seat of the first of some cards, each of which lies on the next.
func (t *tokenizer) seat(cards []uint8) int {
	switch {
	case len(cards) == 1:
		return onTable
	case t.rules.Fits(engine.Card(cards[0]), engine.Card(cards[1])):
		return onParent
	}
	return onOther
}
