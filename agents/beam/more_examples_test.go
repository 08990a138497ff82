package beam_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/macro"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A learner turns a search into targets for the heads of its network.
func ExampleSearch_BackUp() {
	game := orExit(engine.Load("thirty-nine-steps-mini"))
	deal := orExit(orExit(deals.Open(game, "screened", deals.Train, 0)).Deal(0))
	judge := &value.Judge{Net: orExit(value.Shipped(game))}
	search, root := beam.Search{Judge: judge}, judge.Reset(&deal.View)
	for search.Begin(&root); !search.Swept() && search.Bytes() < 1<<20; {
		search.Expand()
	}
	targets := map[macro.Fingerprint][value.Heads]float32{}
	search.BackUp(0.7, func(p *macro.Position, target value.Value) {
		targets[judge.Fingerprint(p)] = judge.Value(p).Toward(target, 0.5).Outputs(judge.Final(p))
	})
	fmt.Println(len(targets), "positions to learn from")
	// Output:
	// 19 positions to learn from
}
