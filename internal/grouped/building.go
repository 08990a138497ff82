package grouped

import "github.com/patience/patience/engine"

// building has the rules' answers about keys, which are quicker to look up.
type building struct {
	aces, all      engine.CardSet // the keys of the Aces, and the game's cards: they tell the rules apart
	keys           []engine.Card
	key, child     [256]engine.Card
	cards, parents [engine.CardLimit]engine.CardSet // by key
}

func (b *building) fits(rules *engine.View) bool {
	return b.aces == rules.Keys(engine.Aces) && b.all == rules.Cards()
}

func (b *building) set(rules *engine.View) {
	*b = building{aces: rules.Keys(engine.Aces), all: rules.Cards(), keys: b.keys[:0]}
	for c := range engine.Card(engine.CardLimit) {
		b.key[c], b.child[c] = rules.Key(c), rules.ChildKey(c)
	}
	for c := range b.all.All() {
		b.cards[b.key[c]] |= c.Set()
		b.parents[b.child[c]] |= c.Set()
	}
	for key := range rules.Keys(b.all).All() {
		b.keys = append(b.keys, key)
	}
}
