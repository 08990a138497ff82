package dealmix

import (
	"fmt"
	"math"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/seed"
)

// blockLen is the number of consecutive deals among which each member has its
// exact share, and so the precision of the weights.
const blockLen = 1000

// A Mix is an endless [deals.Source] that takes each deal from one of its members.
// Each member's deals come in their own order, and a finite one's again and again.
//
// Whose turn it is follows a fresh shuffle in each block of indices. A fixed
// rotation would not do: a worker that takes every W-th deal could then meet one
// member alone.
type Mix struct {
	name    string
	members []deals.Source
	turns   []int // of each member in a block
}

// Open returns the mix of spec, given the function that opens a source by its name.
func Open(spec Spec, open func(string) (deals.Source, error)) (*Mix, error) {
	m, named := &Mix{}, slices.Clone(spec)
	weight, turns := 0.0, 0
	for i, p := range spec {
		member, err := open(p.Source)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(named[:i], func(q Part) bool { return q.Source == member.Name() }) {
			return nil, fmt.Errorf("%s is in the mix twice", member.Name())
		}
		named[i].Source = member.Name()
		// Rounding the running total makes the turns add up to a block.
		weight += p.Weight
		upTo := int(math.Round(blockLen * weight / spec.total()))
		m.members, m.turns, turns = append(m.members, member), append(m.turns, upTo-turns), upTo
	}
	m.name = named.String()
	return m, nil
}

// Members returns the sources, the heaviest first.
func (m *Mix) Members() []deals.Source { return slices.Clone(m.members) }

// Name returns the mix as [Parse] reads it, with each member's own name.
func (m *Mix) Name() string { return m.name }

// Len returns 0: a mix has no end.
func (m *Mix) Len() int { return 0 }

// Deal returns the deal at index.
func (m *Mix) Deal(index int) (engine.State, error) {
	if index < 0 {
		return engine.State{}, fmt.Errorf("%s has no deal at index %d", m.name, index)
	}
	member, at := m.locate(index)
	return member.Deal(at)
}

// ID returns the id that the deal at index has in its member.
func (m *Mix) ID(index int) string {
	if index < 0 {
		return fmt.Sprintf("%s/%d", m.name, index)
	}
	member, at := m.locate(index)
	return member.ID(at)
}

// WithSeed returns the mix of the members' deals for another seed.
func (m *Mix) WithSeed(seed uint64) deals.Source {
	other := &Mix{m.name, m.Members(), m.turns}
	for i, member := range m.members {
		other.members[i] = member.WithSeed(seed)
	}
	return other
}

// Counts returns how many deals each of the [Mix.Members] gives to the mix's first n. A finite one's
// count goes on past its end.
func (m *Mix) Counts(n int) []int {
	taken, _ := m.draw(n/blockLen, n%blockLen)
	for i, turns := range m.turns {
		taken[i] += n / blockLen * turns
	}
	return taken[:len(m.members)]
}

// locate returns the member that has the deal at index, and its index there.
func (m *Mix) locate(index int) (member deals.Source, at int) {
	block := index / blockLen
	taken, i := m.draw(block, index%blockLen+1)
	member, at = m.members[i], block*m.turns[i]+taken[i]-1
	if n := member.Len(); n > 0 {
		at %= n
	}
	return member, at
}

// draw draws a block's first n turns, without replacement. It returns how many each member
// took, and which took the last.
func (m *Mix) draw(block, n int) (taken [maxParts]int, last int) {
	for draw := range n {
		turn := int(seed.Derive(uint64(block), uint64(draw)) % uint64(blockLen-draw))
		for last = 0; turn >= m.turns[last]-taken[last]; last++ {
			turn -= m.turns[last] - taken[last]
		}
		taken[last]++
	}
	return taken, last
}
