package macro_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/agents/macro"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// The choices at a deal, each as the legal moves that play it.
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
	var tree macro.Tree
	root := tree.Reset(&deal.View)
	for choice, next := range tree.Choices(&root) {
		fmt.Println(tree.Line(nil, choice), "leaves", next.NumLoose(), "cards loose")
	}
	// Output:
	// [t2-t6] leaves 1 cards loose
	// [t5-t9 t5-f] leaves 1 cards loose
	// [t9-t1] leaves 1 cards loose
	// [draw] leaves 0 cards loose
}
