package policynet

import (
	"slices"
	"sync"

	"github.com/patience/patience/env"
)

// Afterstates names the network that scores a macro action by the position that it leads to.
const Afterstates = "afterstates"

const (
	// groupKinds counts the kinds of group, of which the piles' is the first.
	groupKinds = env.TokenEnd - env.TokenGroup
	// Rare features keep their first weights, as noise. So those start small, as if a group had this many.
	nominalGroup = 10_000
)

// buildFeatures makes the piles network for the grouped features. Each group gets a code from the embeddings of
// its features. Those of the piles are their places' codes, and the sum of each kind's are the global row.
func (n *Net) buildFeatures(hidden int) {
	encoder, heads := n.addEmbedding("encoder", n.space.Limit(), nominalGroup, hidden), n.addHeads(hidden, groupKinds*hidden, 0)
	n.Apply = func(g Graph, s *Scratch, inputs []Input) (logits, values Node) {
		n.listActions(s, inputs)
		s.resetGroups()
		for _, in := range inputs {
			first := int32(len(s.groups.Ends))
			s.listGroups(in.Tokens)
			for pile := range int32(n.game.NumPiles()) {
				s.members.Close(first + pile)
			}
			// The waste and the stock have no codes of their own.
			s.members.Close()
			s.members.Close()
		}
		groups := g.Embed(encoder, &s.groups)
		return heads(g, s, g.Sum(groups, &s.members), g.Gather(g.Sum(groups, &s.pooled), groupKinds*hidden, s.every))
	}
}

// buildAfterstates makes a network that sums the codes of each kind of group, as a value network does, and has two
// more layers. From those, one head gives the value of the position, and another the logit of the action that leads to one.
func (n *Net) buildAfterstates(hidden int) {
	var (
		encoder = n.addEmbedding("encoder", n.space.Limit(), nominalGroup, hidden)
		summary = n.addLayer("summary", groupKinds*hidden, hidden, true)
		judge   = n.addLayer("judge", hidden, hidden, true)
		policy  = n.addLayer("policy", hidden, 1, false)
		value   = n.addLayer("value", hidden, 1, false)
	)
	n.Apply = func(g Graph, s *Scratch, inputs []Input) (logits, values Node) {
		s.resetGroups()
		s.from, s.to = s.from[:0], s.to[:0]
		for _, in := range inputs {
			s.from = append(s.from, int64(len(s.every)))
			if s.listGroups(in.Tokens); len(in.rivals) == 0 { // the one action needs no score, and any serves
				s.to = append(s.to, s.from[len(s.from)-1])
			}
			for rest := in.rivals; len(rest) > 0; rest = s.listGroups(rest) {
				s.to = append(s.to, int64(len(s.every)))
			}
		}
		pooled := g.Gather(g.Sum(g.Embed(encoder, &s.groups), &s.pooled), groupKinds*hidden, s.every)
		h := g.Dense(judge, g.Dense(summary, pooled))
		return g.Dense(policy, g.Gather(h, hidden, s.to)), g.Dense(value, g.Gather(h, hidden, s.from))
	}
}

func (s *Scratch) resetGroups() {
	s.groups.Reset()
	s.members.Reset()
	s.pooled.Reset()
	s.every = s.every[:0]
}

// listGroups adds the groups of the position that some tokens begin with, and returns what follows its end.
func (s *Scratch) listGroups(tokens []int32) []int32 {
	s.every, tokens = append(s.every, int64(len(s.every))), tokens[2:]
	for kind := range int32(groupKinds) {
		for tokens[0] == env.TokenGroup+kind {
			end := 1
			for tokens[end] > env.TokenEnd {
				end++
			}
			s.pooled.Rows = append(s.pooled.Rows, int32(len(s.groups.Ends)))
			s.groups.Close(tokens[:end]...)
			tokens = tokens[end:]
		}
		s.pooled.Close()
	}
	return tokens[1:]
}

var rivalBuffers = sync.Pool{New: func() any { return new(env.Observations) }}

// observeRivals gives an input what write makes of a buffer, if the network reads that and there is a choice.
func (n *Net) observeRivals(in *Input, write func(*env.Observations)) {
	if in.rivals = in.rivals[:0]; n.Arch != Afterstates || len(in.Actions) < 2 {
		return
	}
	o := rivalBuffers.Get().(*env.Observations)
	o.Space = n.space
	write(o)
	for row := range slices.Chunk(o.Tokens, n.space.Len()) {
		in.rivals = append(in.rivals, row[:slices.Index(row, env.TokenEnd)+1]...)
	}
	rivalBuffers.Put(o)
}
