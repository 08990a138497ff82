// Compare evaluates three agents on the same deals, and reads the differences between them as values.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	suites, _, err := eval.LoadConfig("", eval.Overrides{
		Games: []string{"thieves-of-egypt"}, Agents: []string{"value", "heuristic", "greedy"}, Split: deals.Validation, Episodes: new(200),
	})
	if err != nil {
		return err
	}
	if _, err := eval.Run(ctx, suites, eval.Options{Out: dir}); err != nil {
		return err
	}
	c, err := compare.Policies(ctx, []string{dir}, 0)
	if err != nil {
		return err
	}
	for _, p := range c.AgentPairs {
		fmt.Printf("%s against %s: %+.3f (%+.3f to %+.3f), %s\n", p.A.Name, p.B.Name, p.WinRate.Value, p.WinRate.Low, p.WinRate.High, p.Verdict)
	}
	return nil
}
