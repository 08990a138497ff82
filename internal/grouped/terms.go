package grouped

import (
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
	wave                   int
}

// cardTerms holds the terms of a quad of a card's features, each by a byte of the analysis. A sum has the
// terms of its footing or of its place, whichever was named in [cardTerms.tabulate], and any that the quad depends on.
type cardTerms struct {
	footing, standing, effort, place, site, outcome feature.Terms
	cover, urgent, above, wave                      feature.Terms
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
	first.Include(quad(grades{}))
}

// layCards adds the first n features of each card of a pile or the waste, from the bottom up.
func (s *analysis) layCards(at cursor, t *cardTerms, from, to uint8, n int) cursor {
	s.under = feature.Beneath{}
	var urgent feature.Urgents
	for i := uint(from); i < uint(to); i++ {
		c, standing := s.Card[i], s.Standing[i]
		cover := s.under.Add(c, standing)
		s.covers[i] = uint8(cover)
		at = s.put(at, t.cover[cover]+t.footing[s.footing[s.keys.of[c]]]+t.standing[standing]+t.effort[s.Effort[i]]+
			t.site[s.site[i]]+t.above[uint8(uint(to)-1-i)]+t.urgent[urgent.Least()], n)
		urgent = urgent.With(standing)
	}
	return at
}
