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
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/patience/patience/internal/build"
	"github.com/patience/patience/internal/files/userfile"
)

// Main runs the command that the program's arguments give, and exits.
func Main() { os.Exit(run()) }

// run returns the exit status: 0 done, 1 failed, 2 bad usage.
func run() int {
	// The first signal asks the command to stop cleanly; a second one kills it.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	userfile.Remember()

	// Whatever fails before a command starts is a fault in the command line.
	var started atomic.Bool
	root := newRoot()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started.Store(err == nil)
		return err
	}
	err := execute(ctx, root)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "patience:", err)
	if _, usage := errors.AsType[usageError](err); usage || ctx.Err() == nil && !started.Load() {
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
		newSweep(),
		newBench(),
		newTune(),

		newEval(),
		newCompare(),
		newAnalyze(),
		newMerge(),
		newReport(),

		newSolve(),
		newMine(),

		newHint(),
		newPlay(),
		newKernels(),
	)
	return root
}
