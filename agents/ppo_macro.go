package agents

import (
	"math"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// macroPPO plays the macro action that a policy network thinks likeliest. While that leaves the
// frozen cards' suits open it takes the next too, as the environment lets it, and only then moves.
type macroPPO struct {
	policy
	path macro.Path
	line line
	// going is set once the episode has had a move.
	going  bool
	chance float64 // of the line's first action
}

func (a *macroPPO) Reset(uint64) {
	a.line.clear()
	a.going = false
}

func (a *macroPPO) Act(t *Turn) engine.Move {
	return a.line.next(&t.View, func(dst []engine.Move) []engine.Move {
		if a.going {
			a.path.Resume(&t.View)
		} else {
			a.path.Begin(&t.View)
		}
		a.going = true
		for first := true; len(a.path.Offers()) > 0; first = false {
			best := a.choose()
			if first {
				a.chance = math.Exp(float64(a.logProbs()[best]))
			}
			if !a.path.Play(a.path.Offers()[best].Choice) || !a.path.Undecided() || len(a.path.Offers()) == 0 {
				return a.path.Settle(dst)
			}
		}
		return dst
	})
}

// choose returns the index of an offer.
func (a *macroPPO) choose() int {
	in, offers := &a.input[0], a.path.Offers()
	if len(offers) == 1 {
		a.logits = append(a.logits[:0], 0)
		return 0
	}
	in.Actions = in.Actions[:0]
	for _, o := range offers {
		in.Actions = append(in.Actions, o.Action)
	}
	a.net.ObservePath(in, &a.path)
	return a.likeliest()
}

// Explain gives every move of a line the probability of its first macro action.
func (a *macroPPO) Explain() Explanation {
	if a.line.last() == GiveUp {
		return Explanation{Measure: moveProbability}
	}
	return Explanation{Measure: moveProbability, Moves: []engine.Move{a.line.last()}, Scores: []float64{a.chance}}
}
