package agents

import (
	"math/rand/v2"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// random plays uniformly among the moves that its mask allows.
type random struct {
	mask  env.Mask
	rng   *rand.Rand
	moves []engine.Move
}

func (a *random) Reset(seed uint64) { a.rng = rand.New(rand.NewPCG(seed, 0)) }

func (a *random) Act(t *Turn) engine.Move {
	if a.moves = t.under(a.mask, a.moves[:0]); len(a.moves) == 0 {
		return GiveUp
	}
	return a.moves[a.rng.IntN(len(a.moves))]
}

func openRandom(_ *engine.Game, opts *Options) (Factory, error) {
	mask := opts.mask("")
	return Factory{Mask: mask, New: func() Agent { return &random{mask: mask} }}, nil
}
