package seen

import (
	"maps"
	"slices"
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// A Reach says how far into its deals a learner has got. Its workers each take their own, and
// some go faster than others, so the last deals that were dealt have gaps between them.
type Reach struct {
	// Dealt counts the deals up to the last that was dealt.
	Dealt int `json:"dealt,omitempty"`
	// Of a source with an end, the first Whole deals have all been dealt, and so have those Ahead.
	Whole int   `json:"whole,omitempty"`
	Ahead []int `json:"ahead,omitempty"`
}

// A Counter is a source that notes which deals a learner has had.
type Counter struct {
	deals.Source

	mu           sync.Mutex
	dealt, whole int
	ahead        map[int]bool
}

// NewCounter returns a counter of source's deals, of which none has been dealt.
func NewCounter(source deals.Source) *Counter { return &Counter{Source: source, ahead: map[int]bool{}} }

// Deal returns the source's deal.
func (c *Counter) Deal(index int) (engine.State, error) {
	c.Restore(Reach{Dealt: index + 1, Ahead: []int{index}})
	return c.Source.Deal(index)
}

// Restore adds the deals of r to those that have been dealt.
func (c *Counter) Restore(r Reach) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dealt = max(c.dealt, r.Dealt); c.Len() == 0 {
		return
	}
	if r.Whole > c.whole {
		c.whole = r.Whole
		maps.DeleteFunc(c.ahead, func(index int, _ bool) bool { return index < c.whole })
	}
	for _, index := range r.Ahead {
		if index >= c.whole {
			c.ahead[index] = true
		}
	}
	for ; c.ahead[c.whole]; c.whole++ {
		delete(c.ahead, c.whole)
	}
}

// Reach returns the deals that have been dealt.
func (c *Counter) Reach() Reach {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Reach{c.dealt, c.whole, slices.Sorted(maps.Keys(c.ahead))}
}
