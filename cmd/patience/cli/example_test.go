package cli_test

import (
	"log"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/cmd/patience/cli"
	"github.com/patience/patience/engine"
)

// resigner gives up at once.
type resigner struct{}

func (resigner) Reset(uint64)                 {}
func (resigner) Act(*agents.Turn) engine.Move { return agents.GiveUp }

// The main function of a patience that has one more agent.
func ExampleMain() {
	err := agents.Register("resigner", 1, func(*engine.Game, *agents.Options) (agents.Factory, error) {
		return agents.Factory{New: func() agents.Agent { return resigner{} }}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	cli.Main()
}
