package agents_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// nth plays the nth legal move, or the last.
type nth int

func (nth) Reset(uint64) {}

func (n nth) Act(turn *agents.Turn) engine.Move {
	moves := turn.Moves(nil)
	return moves[min(int(n), len(moves)-1)]
}

// A built-in agent plays one deal.
func ExampleOpen() {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		log.Fatal(err)
	}
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	if err != nil {
		log.Fatal(err)
	}
	deal, err := source.Deal(0)
	if err != nil {
		log.Fatal(err)
	}
	factory, err := agents.Open(game, "heuristic")
	if err != nil {
		log.Fatal(err)
	}
	agent, episode := factory.New(), agents.Episode{State: deal, StepsLeft: 1000}
	agent.Reset(0)
	moves, err := episode.Play(agent, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(moves), "moves,", episode.State.Home(), "cards home")
	// Output:
	// 245 moves, 104 cards home
}

// A registered agent is opened as the built-in ones are, options and all.
func ExampleRegister() {
	err := agents.Register("nth", 1, func(_ *engine.Game, opts *agents.Options) (agents.Factory, error) {
		n := opts.Int("n", 0, 0, 9)
		return agents.Factory{New: func() agents.Agent { return nth(n) }}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		log.Fatal(err)
	}
	factory, err := agents.Open(game, "nth:n=2")
	fmt.Println(factory.Options, err)
	_, err = agents.Open(game, "nth:n=12")
	fmt.Println(err)
	// Output:
	// map[n:2 seed:0] <nil>
	// agent "nth:n=12": n must be a whole number from 0 to 9, not "12"
}
