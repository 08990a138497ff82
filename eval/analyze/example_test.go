package analyze_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval/analyze"
)

// Where the greedy agent lost its first two games.
func ExampleRecords() {
	game, err := engine.Load("thirty-nine-steps-mini")
	if err != nil {
		log.Panic(err)
	}
	greedy, err := agents.Open(game, "greedy")
	if err != nil {
		log.Panic(err)
	}
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	if err != nil {
		log.Panic(err)
	}
	var records []*gamefile.Record
	for r, err := range deals.Records(game, source, 2) {
		if err != nil {
			log.Panic(err)
		}
		episode := agents.Episode{State: r.Start, StepsLeft: 1000}
		if r.Moves, err = episode.Play(greedy.New(), nil); err != nil {
			log.Panic(err)
		}
		records = append(records, r)
	}

	a, err := analyze.Records(context.Background(), records, analyze.Options{})
	if err != nil {
		log.Panic(err)
	}
	for _, g := range a.Games {
		if throw, ok := g.Throw(); ok {
			fmt.Printf("%s: thrown by move %d, %v\n", g.ID, g.FirstLost, throw.Move)
		} else {
			fmt.Printf("%s: %s\n", g.ID, g.Verdict)
		}
	}
	// Output:
	// shuffled/validation/0/0: lost_at_deal
	// shuffled/validation/0/1: thrown by move 13, t10-t7
}
