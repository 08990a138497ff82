package runs_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
)

// A stored run's episodes, each of which is replayed as it is read.
func ExampleOpen() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	suites, _, err := eval.LoadConfig("", eval.Overrides{
		Games: []string{"thieves-of-egypt"}, Agents: []string{"greedy"}, Split: deals.Validation, Episodes: new(2),
	})
	if err != nil {
		log.Panic(err)
	}
	ctx := context.Background()
	if _, err := eval.Run(ctx, suites, eval.Options{Out: dir}); err != nil {
		log.Panic(err)
	}
	run, err := runs.Open(dir)
	if err != nil {
		log.Panic(err)
	}
	for e, err := range run.Episodes() {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(e.ID, e.End, e.Cards)
	}
	// Output:
	// shuffled/validation/0/0 won 104
	// shuffled/validation/0/1 gave_up 25
}
