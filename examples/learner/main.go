// Learner trains the linear Q-learner of package linearq, and prints its table beside greedy's.
// The run's folder has its metrics, curves and checkpoint. Stop it with Ctrl-C and run it
// again, and it goes on to the same result.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"

	"github.com/patience/patience/examples/linearq"
	"github.com/patience/patience/train"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if err := linearq.Register(); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	result, err := train.Run(ctx, train.Options{
		Overrides: map[string]any{
			"algo": linearq.Name, "game": "thieves-of-egypt", "steps": 600_000,
			"validation.count": 3, "validation.early": 0, "test.agents": []string{"greedy"},
		},
		Dir: "runs/linear-q", Resume: true, Progress: os.Stderr,
	})
	if err != nil {
		return err
	}
	table, err := result.Test(ctx, nil)
	if err != nil {
		return err
	}
	return table.Write(os.Stdout, "table")
}
