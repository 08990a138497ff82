// Command patience trains, evaluates and compares solitaire agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() { os.Exit(run()) }

// run returns the exit status: 0 done, 1 failed, 2 bad usage.
func run() int {
	// The first signal asks the command to stop cleanly; a second one kills it.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	// Whatever fails before a command starts is a fault in the command line.
	started := false
	root := newRoot()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "patience:", err)
	if _, usage := errors.AsType[usageError](err); usage || !started {
		return 2
	}
	return 1
}

// A usageError is a fault in the command line that a command finds itself.
type usageError struct{ error }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "patience",
		Short:         "A reinforcement-learning environment for Thieves of Egypt and Thirty Nine Steps",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newGames(),
		newDeal(),
		newReplay(),

		newTrain(),
		newBench(),
		newTune(),

		newEval(),
		newCompare(),
		newMerge(),
		newReport(),

		newSolve(),
		newMine(),

		newPlay(),
	)
	return root
}
