package notes

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/seen"
)

// A Counter takes the census of each agent of one suite.
type Counter struct {
	agents []agentCounter
	// times counts the deals by their hash. It is nil for a source that cannot repeat one, so
	// that memory does not grow with a run on it.
	times map[string]int32
	// deal is the index of the present deal, and repeats how often it has come before.
	deal, repeats int
}

type agentCounter struct {
	runs.Census
	// squares sums, over the distinct deals, the square of how often each was played.
	squares int64
	// mayKnow stands in for the records of training deals that some models lack.
	mayKnow []func(id string) bool
}

// NewCounter returns the counter for a suite of a checked manifest.
func NewCounter(s *runs.Suite) *Counter {
	c := &Counter{agents: make([]agentCounter, len(s.Agents)), deal: -1}
	if kind := s.Kind; kind == deals.KindFile || kind == deals.KindCustom {
		c.times = map[string]int32{}
	}
	game, _ := engine.NewGame(s.Rules)
	list := s.Deals
	if s.Split != "" {
		list = ""
	}
	for i, a := range s.Agents {
		for m := range a.Model.Lineage() {
			if !m.RecordsDeals {
				c.agents[i].mayKnow = append(c.agents[i].mayKnow, seen.Named(game, m, list))
			}
		}
	}
	return c
}

// Add counts an episode. They must come in a run's order.
func (c *Counter) Add(e *runs.Episode) {
	a := &c.agents[e.Agent]
	if c.times != nil {
		if e.Deal != c.deal {
			hash := e.Start.DealHash()
			c.deal, c.repeats = e.Deal, int(c.times[hash])
			c.times[hash]++
		}
		switch e.Origin {
		case deals.KindScreened:
			a.Screened++
		case deals.KindWinnable:
			a.Winnable++
		case deals.KindMined:
			a.Mined++
		}
	}
	a.Episodes++
	a.Illegal += e.Illegal
	if a.squares += 2*int64(c.repeats) + 1; c.repeats == 0 {
		a.Distinct++
	}
	if e.TrainedOn {
		a.TrainedOn++
	} else if slices.ContainsFunc(a.mayKnow, func(knows func(string) bool) bool { return knows(e.ID) }) {
		a.TrainedOn++
		a.Unsure++
	}
}

// Repeats reports whether the last episode's deal has come before.
func (c *Counter) Repeats() bool { return c.repeats > 0 }

// Census returns an agent's census so far.
func (c *Counter) Census(agent int) runs.Census {
	a := &c.agents[agent]
	a.Effective = float64(a.Episodes) / float64(max(a.squares, 1)) * float64(a.Episodes)
	return a.Census
}

// Rate returns the rate of k in n episodes, with an interval that the census's repeats do not narrow.
func Rate(k, n int, c runs.Census) stats.Rate {
	if c.Distinct == c.Episodes {
		return stats.RateOf(k, n)
	}
	return stats.RateOfSample(float64(k)/float64(n), c.Effective)
}
