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
	game, err := engine.Load("thirty-nine-steps-stock")
	if err != nil {
		log.Fatal(err)
	}
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	if err != nil {
		log.Fatal(err)
	}
	deal, err := source.Deal(5)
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
	// [t3-t13]: 0.04
	// [t5-t13]: 0.04
	// [t7-t9]: 0.04
	// [t8-t9]: 0.03
	// [draw]: 0.03
}
