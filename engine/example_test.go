package engine_test

import (
	"fmt"
	"log"
	"slices"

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

// With the Ace, Two and Four of clubs at hand, the Three could go home, but not the Four.
func ExampleCardSet_Reach() {
	atHand := engine.Clubs.UpTo(2) | engine.NewCard(4, engine.Clubs).Set()
	fmt.Printf("%v\n", slices.Collect(atHand.Reach().All()))
	// Output:
	// [AC 2C 3C AD AS AH]
}
