package beam_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// A search for a win, within a budget of positions valued.
func Example() {
	game, err := engine.Load("thirty-nine-steps-mini")
	if err != nil {
		log.Fatal(err)
	}
	source, err := deals.Open(game, "screened", deals.Validation, 0)
	if err != nil {
		log.Fatal(err)
	}
	deal, err := source.Deal(0)
	if err != nil {
		log.Fatal(err)
	}
	search := beam.Search{Judge: &value.Judge{Net: value.Nearest(&deal.View)}, WinsOnly: true}
	root := search.Judge.Reset(&deal.View)
	for search.Begin(&root); !search.Done() && search.Judge.Calls < 10_000; {
		search.Expand()
	}
	if search.Won() {
		fmt.Println("a win in", len(search.Judge.Line(nil, search.Ends()[0].Choices()...)), "moves")
	}
	// Output:
	// a win in 57 moves
}
