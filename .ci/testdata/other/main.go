// Command other is another module's use of the environment and the evaluator.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval"
)

type firstUseful struct{}

func (firstUseful) Reset(uint64) {}

func (firstUseful) Act(turn *agents.Turn) engine.Move {
	if moves := turn.Useful(nil); len(moves) > 0 {
		return moves[0]
	}
	return agents.GiveUp
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	game := must(engine.Load("thieves-of-egypt"))
	e := must(env.New(env.Config{Game: game}))
	must(e.ResetSeed(0))
	for e.Info().End == env.Playing {
		must(e.Step(e.Actions(nil)[0]))
	}
	fmt.Println("the episode ended:", e.Info().End)

	agent := agents.Factory{Name: "first useful", New: func() agents.Agent { return firstUseful{} }}
	suite := eval.Suite{Game: game, Episodes: 50, Agents: []agents.Factory{agent}}
	if err := must(eval.Run(context.Background(), []eval.Suite{suite}, eval.Options{})).Write(os.Stdout, "csv"); err != nil {
		log.Fatal(err)
	}
}
