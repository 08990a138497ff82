package agents

import (
	"math/rand/v2"

	"github.com/patience/patience/engine"
)

// random plays uniformly among the legal moves.
type random struct {
	rng   *rand.Rand
	moves []engine.Move
}

func (a *random) Reset(seed uint64) { a.rng = rand.New(rand.NewPCG(seed, 0)) }

func (a *random) Act(t *Turn) engine.Move {
	a.moves = t.Moves(a.moves[:0])
	return a.moves[a.rng.IntN(len(a.moves))]
}

func openRandom(*engine.Game, *Options) (Factory, error) {
	return Factory{New: func() Agent { return &random{} }}, nil
}
