package engine_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func Example() {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		log.Fatal(err)
	}
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	if err != nil {
		log.Fatal(err)
	}
	state, err := source.Deal(0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(state.Moves(nil))

	next := state // a copy is a clone
	fmt.Println(next.Apply(engine.Draw), next.WasteTop(), state.WasteTop())
	fmt.Println(next.Apply(engine.Redeal))
	// Output:
	// [t2-t6 t5-t9 t9-t1 draw]
	// <nil> 6S --
	// illegal move redeal
}
