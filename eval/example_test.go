package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval"
)

// homeward plays to a foundation when it can, and otherwise the first legal move.
type homeward struct{ moves []engine.Move }

func (*homeward) Reset(uint64) {}

func (a *homeward) Act(turn *agents.Turn) engine.Move {
	a.moves = turn.Moves(a.moves[:0])
	for _, m := range a.moves {
		if m.To() == engine.Foundation {
			return m
		}
	}
	return a.moves[0]
}

// An agent of your own plays the same deals as a built-in one.
func Example() {
	game, err := engine.Load("thirty-nine-steps-classic")
	if err != nil {
		log.Fatal(err)
	}
	random, err := agents.Open(game, "random")
	if err != nil {
		log.Fatal(err)
	}
	mine := agents.Factory{Name: "homeward", New: func() agents.Agent { return &homeward{} }}

	suite := eval.Suite{Game: game, Episodes: 100, Agents: []agents.Factory{random, mine}}
	result, err := eval.Run(context.Background(), []eval.Suite{suite}, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Rows {
		fmt.Printf("%s won %d of %d, with %.1f cards home\n", row.Agent, row.Wins, row.Episodes, row.MeanCards)
	}
	// Output:
	// random won 0 of 100, with 20.7 cards home
	// homeward won 0 of 100, with 5.1 cards home
}
