package grouped

import "github.com/patience/patience/internal/feature"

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

// cardTerms holds the terms of a quad of a card's features, each by a byte of the analysis. The quad is the sum
// of the term of the card's standing, and of any others that it depends on.
//
// A loop over cards is a function of its own, which is given its terms. It then has all the registers, and
// one instruction adds a term.
type cardTerms struct {
	standing, footing, effort, place, site, outcome, cover, above, wave feature.Terms
	// urgent is by the standing of a card beneath. The least counts, and that of noneBeneath is the greatest.
	urgent feature.Terms
}

const noneBeneath = 255

// terms tabulates a quad.
func terms(quad func(grades) feature.Quad) *cardTerms {
	_, t := count, new(cardTerms) // to name count has the families numbered first
	for terms, grade := range map[*feature.Terms]func(int) grades{
		&t.standing: func(v int) grades {
			s := feature.Standing(v)
			return grades{role: s.Role(), distance: s.Distance(), need: int(feature.UrgencyGrade[s.Distance()])}
		},
		&t.footing: func(v int) grades {
			return grades{rank: v % reachUnit, reach: v / reachUnit, nearness: nearness[v/reachUnit]}
		},
		&t.site: func(v int) grades {
			return grades{level: feature.Clip(int(beneath(uint8(v)))/2, levels), linked: linked(uint8(v))}
		},
		&t.effort:  func(v int) grades { return grades{effort: v} },
		&t.place:   func(v int) grades { return grades{place: v} },
		&t.outcome: func(v int) grades { return grades{outcome: v} },
		&t.cover:   func(v int) grades { return grades{blocks: feature.Cover(v).Blocks()} },
		&t.above:   func(v int) grades { return grades{depth: int(depthGrade[v])} },
		&t.wave:    func(v int) grades { return grades{wave: v} },
		&t.urgent:  func(v int) grades { return grades{urgency: int(feature.UrgencyGrade[feature.Standing(v).Urgency()])} },
	} {
		feature.Tabulate(terms, quad, grade)
	}
	t.standing.Include(quad(grades{}))
	return t
}
