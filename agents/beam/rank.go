package beam

import (
	"math"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/internal/macro"
)

// nudge is the unit in which the ranking departs from the network's score.
func (s *Search) nudge() float32 {
	if s.Spread {
		return 0.06
	}
	return 0.03
}

// score ranks the positions that wait. Where a win is hard to find its chance is too small
// to tell in the network's score, so each halving of it costs a nudge.
func (s *Search) score(v value.Value) float32 {
	if !s.WinsOnly {
		return v.Score()
	}
	const least = 1.0 / (1 << 30)
	return v.Score() + float32(s.nudge()*log2(v.Win+least))
}

// A likeness names the positions that are like one, and would crowd out all others.
type likeness struct {
	// Those of one outline differ only in their frozen cards, where now and then the win lies.
	outline macro.Fingerprint
	// Those with the same obstacles and depth are mostly lost together, which the network may not see for many choices.
	obstacles macro.Fingerprint
}

func (s *Search) likenessOf(p *macro.Position) likeness {
	if !s.WinsOnly {
		return likeness{outline: p.Outline()}
	}
	k := likeness{p.Outline(), p.Obstacles()}
	k.obstacles.B += uint64(s.depth)
	return k
}

// join counts an expanded position.
func (s *Search) join(k likeness) {
	if s.expanded[k.outline]++; s.WinsOnly {
		s.expanded[k.obstacles]++
	}
}

// crowding returns what a position loses of its score: a nudge for each that was expanded with
// its outline, and one for each doubling of those with its obstacles and depth.
func (s *Search) crowding(k likeness) float32 {
	nudges := float32(s.expanded[k.outline])
	if s.WinsOnly {
		nudges += log2(float32(1 + s.expanded[k.obstacles]))
	}
	return float32(s.nudge() * nudges)
}

// log2 is exact at powers of two and straight between them. Unlike [math.Log2], it is the
// same on every machine.
func log2(x float32) float32 {
	const one, perDoubling = 0x3f800000, 1 << 23
	return float32(float32(int32(math.Float32bits(x))-one) / perDoubling)
}
