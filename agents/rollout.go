package agents

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
)

const (
	defaultSamples = 8
	maxSamples     = 10_000
)

// rollout is search with no learning. It lets greedy play out each useful move on the
// same samples of the unseen cards, and plays the move that gets most cards home.
// Greedy's own move wins a tie, so with nothing unseen it never does worse than greedy.
type rollout struct {
	policy  greedy
	samples int
	ctx     context.Context

	rng    *rand.Rand
	moves  []engine.Move
	worlds []engine.State // the positions that the view may be of
}

func openRollout(game *engine.Game, opts *Options) (Factory, error) {
	order, samples := bestOrder(game.Rules()), opts.Int("samples", defaultSamples, 1, maxSamples)
	return Factory{KeepsToUseful: true, New: func() Agent {
		return &rollout{policy: greedy{order: order}, samples: samples, ctx: context.Background()}
	}}, nil
}

func (a *rollout) Reset(seed uint64) { a.rng = rand.New(rand.NewPCG(seed, 0)) }

func (a *rollout) SetContext(ctx context.Context) { a.ctx = ctx }

func (a *rollout) Act(t *Turn) engine.Move {
	best := a.policy.Act(t)
	if a.moves = t.Useful(a.moves[:0]); len(a.moves) < 2 {
		return best
	}
	a.worlds = append(a.worlds[:0], t.Sample(a.rng))
	for len(a.worlds) < a.samples && t.UnseenCards() != 0 {
		a.worlds = append(a.worlds, t.Sample(a.rng))
	}
	least := a.cardsLeft(t, best, len(a.worlds)*t.NumCards())
	for _, m := range slices.DeleteFunc(a.moves, func(m engine.Move) bool { return m == best }) {
		if left := a.cardsLeft(t, m, least); left < least {
			best, least = m, left
		}
	}
	return best
}

// cardsLeft returns the cards that are not home after m and greedy's play, summed over
// the samples. It stops once the sum reaches limit, for then m cannot be the best.
func (a *rollout) cardsLeft(t *Turn, m engine.Move, limit int) (left int) {
	for i := 0; i < len(a.worlds) && left < limit && a.ctx.Err() == nil; i++ {
		s, history := a.worlds[i], t.History
		for next, steps := m, t.StepsLeft; next != GiveUp && steps > 0; steps-- {
			history.Record(&s.View, next)
			s.Do(next)
			next = a.policy.choose(&s.View, &history)
		}
		left += s.NumCards() - s.Home()
	}
	return left
}
