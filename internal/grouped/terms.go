package grouped

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/feature"
)

// grades are what the features of a card are made of.
type grades struct {
	rank, reach, nearness  int
	role, distance, effort int
	need                   int // its own distance, graded as an urgency
	place, outcome, blocks int
	urgency                int // of the most urgent card beneath
	depth, level, linked   int // in a pile; the last also in the waste
	wave, king             int // see [waves] and [kingOver]
}

// cardTerms holds the terms of a quad of a card's features, each by a byte of the analysis. A sum has the
// terms of its footing or of its place, whichever was named in [cardTerms.tabulate], and any that the quad depends on.
type cardTerms struct {
	footing, standing, effort, place, site, outcome feature.Terms
	cover, urgent, above, wave, king                feature.Terms
}

// nearness coarsens a reach: a parent is ready, may come, or is not to be had.
var nearness = [reachUnit]int{0, 1, 1, 1, 1, 2}

func (t *cardTerms) tabulate(first *feature.Terms, quad func(grades) feature.Quad) {
	feature.Tabulate(&t.footing, quad, func(v int) grades {
		return grades{rank: v % reachUnit, reach: v / reachUnit, nearness: nearness[v/reachUnit]}
	})
	feature.Tabulate(&t.standing, quad, func(v int) grades {
		s := feature.Standing(v)
		return grades{role: s.Role(), distance: s.Distance(), need: int(feature.UrgencyGrade[s.Distance()])}
	})
	feature.Tabulate(&t.effort, quad, func(v int) grades { return grades{effort: v} })
	feature.Tabulate(&t.place, quad, func(v int) grades { return grades{place: v} })
	feature.Tabulate(&t.site, quad, func(v int) grades {
		return grades{level: feature.Clip(int(beneath(uint8(v)))/2, levels), linked: linked(uint8(v))}
	})
	feature.Tabulate(&t.outcome, quad, func(v int) grades { return grades{outcome: v} })
	feature.Tabulate(&t.cover, quad, func(v int) grades { return grades{blocks: feature.Cover(v).Blocks()} })
	feature.Tabulate(&t.urgent, quad, func(v int) grades { return grades{urgency: int(feature.UrgencyGrade[v])} })
	feature.Tabulate(&t.above, quad, func(v int) grades { return grades{depth: int(depthGrade[v])} })
	feature.Tabulate(&t.wave, quad, func(v int) grades { return grades{wave: v} })
	feature.Tabulate(&t.king, quad, func(v int) grades { return grades{king: v} })
	first.Include(quad(grades{}))
}

// of sums the terms that every card of a pile, the waste or the known stock has.
func (t *cardTerms) of(s *analysis, c *feature.Card, cover feature.Cover) feature.Quad {
	return t.footing[s.footing[c.Key%engine.CardLimit]] + t.standing[c.Standing] + t.effort[c.Effort] + t.cover[cover]
}

// urgents is a set of urgencies, which always has one beyond all distances. It finds the least without a branch.
type urgents uint64

const noUrgents urgents = 1 << distances

func (u urgents) with(c *feature.Card) urgents { return u | 1<<(c.Urgency()%64) }
func (u urgents) least() uint8                 { return uint8(bits.TrailingZeros64(uint64(u | noUrgents))) }
