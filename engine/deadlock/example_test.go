package deadlock_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/engine/deals"
)

// Most shuffles of Thirty Nine Steps are lost at the deal.
func ExampleDead() {
	game, err := engine.Load("thirty-nine-steps")
	if err != nil {
		log.Fatal(err)
	}
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	if err != nil {
		log.Fatal(err)
	}
	dead := 0
	for i := range 100 {
		deal, err := source.Deal(i)
		if err != nil {
			log.Fatal(err)
		}
		if deadlock.Dead(&deal.View) {
			dead++
		}
	}
	fmt.Println(dead, "of 100")
	// Output:
	// 92 of 100
}
