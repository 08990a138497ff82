package planner

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
)

const (
	// Rollouts compare up to maxFinalists of a turn's ends, whose scores are within margin of the best.
	maxFinalists = 8
	margin       = 0.1
	// trust is the number of rollouts that the network's own estimate counts for.
	trust = 2
	// After leastSamples, a finalist drops out if so many standard errors would not put it a trifle ahead.
	leastSamples, standardErrors, trifle = 4, 1.5, 0.005
	// maxSamples is where more samples stop changing the choice.
	maxSamples = 4096
	// In the lastTurns of a game the network's values say too little, so a rollout goes on to the
	// end. There it searches lastSearch positions, as the network's own line misses many wins.
	lastTurns, lastSearch = 10, 100
)

type finalist struct {
	beam.End
	view   engine.View
	scores []float64 // of its rollouts
	sum    float64   // of those, and of the network's estimate
}

// beaten reports whether more rollouts of f are not worth their time. The conversion rules out fusing.
func (f *finalist) beaten(leader *finalist) bool {
	var sum, squares float64
	for i, score := range f.scores {
		d := score - leader.scores[i]
		sum, squares = sum+d, squares+float64(d*d)
	}
	n := float64(len(f.scores))
	gap := ((leader.sum-f.sum)/(n+trust) + trifle) / standardErrors
	return f != leader && squares-sum*sum/n < gap*gap*n*(n-1)
}

// compare returns the end that does best in rollouts, all on the same samples of the unseen
// cards. Ends drop out as they are beaten, until one is left or limit positions are spent.
func (p *Planner) compare(root *engine.View, ends []beam.End, limit int) beam.End {
	var finalists []*finalist
	for _, e := range ends {
		if e.Value.Score() < ends[0].Value.Score()-margin || len(ends) == 1 || p.spent() >= limit {
			break
		}
		f := &finalist{End: e, view: *root, sum: float64(trust * e.Value.Score())}
		for _, m := range p.judge.Line(nil, e.Choices()...) {
			f.view.Do(m)
		}
		finalists = append(finalists, f)
	}
	leader := &finalist{End: ends[0]}
	var dice rand.PCG
	shuffler := rand.New(&dice)
	for n := 1; len(finalists) > 1 && n <= maxSamples; n++ {
		sample := p.rng.Uint64()
		for _, f := range finalists {
			if !p.within(limit) {
				return leader.End
			}
			dice.Seed(sample, 0)
			s := f.view.Sample(shuffler)
			score := float64(p.rollout(&s).Score())
			f.scores, f.sum = append(f.scores, score), f.sum+score
		}
		leader = slices.MaxFunc(finalists, func(a, b *finalist) int { return cmp.Compare(a.sum, b.sum) })
		if n >= leastSamples {
			finalists = slices.DeleteFunc(finalists, func(f *finalist) bool { return f.beaten(leader) })
		}
	}
	return leader.End
}

// rollout plays the network's choices for a few turns, and returns its value of where they lead, which varies
// far less than a game's outcome. More turns see more but need more samples, so they grow with the budget.
func (p *Planner) rollout(s *engine.State) value.Value {
	j, turns := &p.sampler, 2+bits.Len(uint(p.budget/300_000))
	if s.Hidden() < lastTurns && s.RedealsLeft() == 0 {
		turns = lastTurns
	}
	for s.Hidden() > 0 {
		at := j.Reset(&s.View)
		if p.played = j.Decide(p.played[:0], &at, j.Pick); at.Blind() {
			turns--
		}
		if turns == 0 {
			return j.Value(&at)
		}
		for _, m := range p.played {
			s.Do(m)
		}
	}
	at, limit := j.Reset(&s.View), j.Calls+lastSearch
	for p.finish.Begin(&at); !p.finish.Done() && (len(p.finish.Ends()) == 0 || j.Calls < limit); {
		p.finish.Expand()
	}
	return p.finish.Ends()[0].Value
}
