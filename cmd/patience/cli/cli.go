// Package cli is the patience command. A program that registers agents or training algorithms
// and then calls [Main] is a patience in which they work wherever the built-in ones do.
// docs/cli.md describes the commands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/patience/patience/internal/build"
)

// Main runs the command that the program's arguments give, and exits.
func Main() { os.Exit(run()) }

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
		Version:       build.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("patience {{.Version}}\n")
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

// interrupted words the error of a command that a signal stopped.
func interrupted(err error) error {
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}
