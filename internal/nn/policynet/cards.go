package policynet

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/nn/kernel"
)

// buildCards makes the piles network for the cards observation. Each card on show gets a code
// from the embeddings of its tokens, and each place one from the codes of its cards. An action is
// scored from the cards that it touches, its two places and a summary of the position. No
// weight belongs to one pile or one suit.
func (n *Net) buildCards(hidden int) {
	t := newTokenizer(n)
	var (
		encoder = n.addEmbedding("encoder", numCardTokens, t.perCard, hidden)
		place   = n.addLayer("place", 2*hidden, hidden, true)
		global  = n.addEmbedding("global", numWholeTokens, t.perWhole(), hidden)
		heads   = n.addHeads(hidden, hidden, 3*hidden)
	)
	n.Apply = func(g Graph, s *Scratch, inputs []Input) (logits, values Node) {
		n.listActions(s, inputs)
		t.listCards(s, inputs)
		cards := g.Embed(encoder, &s.cards)
		codes := g.Dense(place, g.Sum(cards, &s.members), g.Sum(cards, &s.tops))
		return heads(g, s, codes, g.Embed(global, &s.wholes), g.Sum(cards, &s.moved), g.Sum(cards, &s.uncovered), g.Sum(cards, &s.covered))
	}
}

// listCards fills the bags of s.
func (t *tokenizer) listCards(s *Scratch, inputs []Input) {
	for _, bags := range []*kernel.Bags{&s.cards, &s.wholes, &s.members, &s.tops, &s.moved, &s.uncovered, &s.covered} {
		bags.Reset()
	}
	for _, in := range inputs {
		// The cards of place i have the rows from first[i] up to first[i+1], top card first.
		var first [engine.MaxPiles + 3]int32
		first[0] = int32(len(s.cards.Ends))
		sizes := t.tokenize(&s.cards, &s.wholes, in.Cards)
		pick := func(bags *kernel.Bags, place, depth int) {
			if depth < sizes[place] {
				bags.Rows = append(bags.Rows, first[place]+int32(depth))
			}
			bags.Close()
		}
		for i := range t.places {
			first[i+1] = first[i] + int32(sizes[i])
			for row := first[i]; row < first[i+1]; row++ {
				s.members.Rows = append(s.members.Rows, row)
			}
			s.members.Close()
			pick(&s.tops, i, 0)
		}
		for i, action := range in.Actions {
			from, to := t.net.actions.Places(action)
			pick(&s.moved, t.net.dense.Row(from), in.counts[i]-1)
			pick(&s.uncovered, t.net.dense.Row(from), in.counts[i])
			if to == engine.Foundation {
				s.covered.Close()
			} else {
				pick(&s.covered, t.net.dense.Row(to), 0)
			}
		}
	}
}
