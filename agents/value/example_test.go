package value_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// The chance of a win after each choice at a deal.
func Example() {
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
	net, err := value.Shipped(game)
	if err != nil {
		log.Fatal(err)
	}
	judge := value.Judge{Net: net}
	root := judge.Reset(&deal.View)
	for choice, next := range judge.Choices(&root) {
		fmt.Printf("%v: %.2f\n", judge.Line(nil, choice), judge.Value(next).Win)
	}
	// Output:
	// [t2-t6]: 0.98
	// [t5-t9 t5-f]: 0.96
	// [t9-t1]: 0.98
	// [draw]: 0.97
}
