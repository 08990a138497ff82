package train_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/patience/patience/train"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// A sweep of two settings, ranked on validation deals.
func ExampleSweep() {
	dir := orExit(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	options := train.SweepOptions{Config: filepath.Join(dir, "grid.toml"), Dir: filepath.Join(dir, "sweep")}
	const grid = `game = "thirty-nine-steps-mini"
steps = 200
td.round_steps = 100
validation = { episodes = 4, count = 1, early = 0 }
test.episodes = 0
sweep.td.lambda = [0.5, 0.9]`
	if err := os.WriteFile(options.Config, []byte(grid), 0o644); err != nil {
		log.Panic(err)
	}
	fmt.Println(len(orExit(train.PlanSweep(options))), "runs to train")
	fmt.Println(len(orExit(train.Sweep(context.Background(), options)).Ranking), "settings ranked")
	// Output:
	// 2 runs to train
	// 2 settings ranked
}

// A fault in an override names its key.
func ExampleOverrideError() {
	err := train.Check(train.Options{Overrides: map[string]any{"algo": train.Algorithms()[0], "search.lambda": 2}})
	if bad, ok := errors.AsType[*train.OverrideError](err); ok {
		fmt.Println(bad.Key, bad.Err)
	}
	// Output:
	// search.lambda must be from 0 to 1, not 2
}
