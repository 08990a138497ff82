package deals_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// A deal is fixed by its source, split, seed and index.
func ExampleOpen() {
	game, err := engine.Load("thirty-nine-steps-mini")
	if err != nil {
		log.Fatal(err)
	}
	source, err := deals.Open(game, "screened", deals.Validation, 0)
	if err != nil {
		log.Fatal(err)
	}
	deal, err := source.Deal(7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %s %v\n", source.ID(7), deals.OriginOf(source).Kind, deal.Pile(0))
	// Output:
	// screened/validation/0/7 screened [TC 2H 4D]
}
