package compare_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
	"github.com/patience/patience/eval/runs"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// A method with two seeds against a baseline, from a run that was played in two shards.
func ExampleMethods() {
	dir, ctx := orExit(os.MkdirTemp("", "example")), context.Background()
	defer os.RemoveAll(dir)
	suites, _, err := eval.LoadConfig("", eval.Overrides{
		Games: []string{"thieves-of-egypt"}, Agents: []string{"random:seed=1", "random:seed=2", "greedy"}, Split: deals.Validation, Episodes: new(30),
	})
	shards, whole := []string{filepath.Join(dir, "1"), filepath.Join(dir, "2")}, filepath.Join(dir, "whole")
	for i, out := range shards {
		orExit(eval.Run(ctx, orExit(suites, err), eval.Options{Out: out, Shard: runs.Shard{Index: i + 1, Count: len(shards)}}))
	}
	if err := runs.Merge(ctx, shards, whole); err != nil {
		log.Panic(err)
	}
	// ParseMethod reads one as the flag --method has it.
	methods := []compare.Method{compare.NewMethod("random", "random:seed=1", "random:seed=2"), compare.Baseline("greedy")}
	c := orExit(compare.Methods(ctx, []string{whole}, methods))
	fmt.Println(len(c.Methods), "methods; the first is worse:", c.MethodPairs[0].Verdict == compare.Worse)
	fmt.Println(c.WriteScores(io.Discard, "csv"))
	// Output:
	// 2 methods; the first is worse: true
	// <nil>
}
