package compare_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
)

// The difference between two agents on the same deals.
func ExamplePolicies() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	suites, _, err := eval.LoadConfig("", eval.Overrides{
		Games: []string{"thieves-of-egypt"}, Agents: []string{"greedy", "random"}, Split: deals.Validation, Episodes: new(30),
	})
	if err != nil {
		log.Panic(err)
	}
	ctx := context.Background()
	if _, err := eval.Run(ctx, suites, eval.Options{Out: dir}); err != nil {
		log.Panic(err)
	}
	c, err := compare.Policies(ctx, []string{dir}, 0)
	if err != nil {
		log.Panic(err)
	}
	pair := c.AgentPairs[0]
	fmt.Printf("%s is %s: %.2f (%.2f to %.2f)\n", pair.A.Name, pair.Verdict, pair.WinRate.Value, pair.WinRate.Low, pair.WinRate.High)
	// Output:
	// greedy is better: 0.53 (0.36 to 0.70)
}
