// Command is a patience with one more agent and one more training algorithm, each of which
// works wherever the built-in ones do:
//
//	go run ./command eval --game thieves-of-egypt --agent greedy --agent homeward:eagerness=0.9
//	go run ./command train --algo linear-q --steps 600000 --out runs/q
//	go run ./command play --agent runs/q
package main

import (
	"errors"
	"log"
	"math/rand/v2"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/cmd/patience/cli"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/examples/linearq"
)

func main() {
	if err := errors.Join(agents.Register("homeward", 1, openHomeward), linearq.Register()); err != nil {
		log.Fatal(err)
	}
	cli.Main()
}

// homeward sends a card home with some chance if it can, and otherwise plays a useful move at random.
type homeward struct {
	eagerness float64
	rng       *rand.Rand
	moves     []engine.Move
}

func openHomeward(_ *engine.Game, opts *agents.Options) (agents.Factory, error) {
	eagerness := opts.Float("eagerness", 1, 0, 1)
	return agents.Factory{New: func() agents.Agent { return &homeward{eagerness: eagerness} }}, nil
}

func (a *homeward) Reset(seed uint64) { a.rng = rand.New(rand.NewPCG(seed, 0)) }

func (a *homeward) Act(turn *agents.Turn) engine.Move {
	if a.moves = turn.Useful(a.moves[:0]); len(a.moves) == 0 {
		return agents.GiveUp
	}
	for _, m := range a.moves {
		if m.To() == engine.Foundation && a.rng.Float64() < a.eagerness {
			return m
		}
	}
	return a.moves[a.rng.IntN(len(a.moves))]
}
