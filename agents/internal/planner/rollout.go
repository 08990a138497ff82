package planner

import (
	"math/rand/v2"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
)

const (
	// Rollouts compare up to maxFinalists of a turn's ends, whose scores are within margin of the best.
	maxFinalists = 4
	margin       = 0.05
	// horizon is the number of turns in a rollout. It ends in the network's value, which
	// varies far less than a game's outcome.
	horizon = 2
	// trust is the number of rollouts that the network's own estimate counts for.
	trust = 8
	// maxSamples is where more samples stop changing the choice.
	maxSamples = 4096
)

type finalist struct {
	beam.End
	view engine.View
	sum  float32
}

// compare returns the end that does best in rollouts, all on the same samples of the
// unseen cards, made until limit positions are spent.
func (p *Planner) compare(root *engine.View, ends []beam.End, limit int) beam.End {
	var finalists []finalist
	for _, e := range ends {
		if e.Value.Score() < ends[0].Value.Score()-margin || len(ends) == 1 || p.spent() >= limit {
			break
		}
		f := finalist{e, *root, trust * e.Value.Score()}
		for _, m := range p.judge.Line(nil, e.Choices()...) {
			f.view.Do(m)
		}
		finalists = append(finalists, f)
	}
	if len(finalists) < 2 {
		return ends[0]
	}
	var dice rand.PCG
	shuffler := rand.New(&dice)
	for n := 0; n < maxSamples && p.within(limit); n++ {
		sample := p.rng.Uint64()
		for i := range finalists {
			dice.Seed(sample, 0)
			s := finalists[i].view.Sample(shuffler)
			finalists[i].sum += p.rollout(&s).Score()
		}
	}
	best := &finalists[0]
	for i := range finalists {
		if finalists[i].sum > best.sum {
			best = &finalists[i]
		}
	}
	return best.End
}

// rollout plays the network's choices for horizon turns, or to the end of the game
// if the stock runs out, and returns the value of where they lead.
func (p *Planner) rollout(s *engine.State) value.Value {
	j := &p.sampler
	for turns := 0; ; {
		at := j.Reset(&s.View)
		if p.played = j.Decide(p.played[:0], &at, j.Pick); len(p.played) == 0 {
			return j.Final(&at)
		}
		if at.Blind() {
			if turns++; turns == horizon {
				return j.Value(&at)
			}
		}
		for _, m := range p.played {
			s.Do(m)
		}
	}
}
