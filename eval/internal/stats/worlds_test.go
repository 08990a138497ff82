package stats

import "math/rand/v2"

// A world says how outcomes come about. A seed wins a deal if a uniform draw is below its rate.
type world struct {
	name string
	// skill is the standard deviation of the seeds' rates, over rate·(1-rate).
	skill float64
	// byDeal is the share of games whose draw is the deal's, and so the same for every seed.
	byDeal float64
	// ownDeals gives each method its own draws for the deals.
	ownDeals bool
}

var worlds = []world{
	{name: "seeds win the same deals", byDeal: 1},
	{name: "only luck"},
	{name: "deals and luck", byDeal: 0.8},
	{name: "seeds differ a little", skill: 0.1, byDeal: 0.5},
	{name: "seeds differ much", skill: 0.3, byDeal: 0.5},
	{name: "each method has its own hard deals", byDeal: 0.9, ownDeals: true},
}

// A method has so many seeds, whose rates lie symmetrically about its own. One seed is a fixed policy.
type method struct {
	rate  float64
	seeds int
}

func (w world) draw(rng *rand.Rand, deals int, methods ...method) Task {
	task, ease := make(Task, len(methods)), make([]float64, deals)
	for i, m := range methods {
		if i == 0 || w.ownDeals {
			for deal := range ease {
				ease[deal] = rng.Float64()
			}
		}
		for range m.seeds {
			rate, won := m.rate, make([]bool, deals)
			if m.seeds > 1 {
				rate += w.skill * rate * (1 - rate) * max(-3, min(rng.NormFloat64(), 3))
			}
			for deal := range won {
				// One draw says both whether the deal decides, and if not whether luck wins.
				if u := rng.Float64(); u < w.byDeal {
					won[deal] = ease[deal] < rate
				} else {
					won[deal] = u-w.byDeal < rate*(1-w.byDeal)
				}
			}
			task[i] = append(task[i], won)
		}
	}
	return task
}
