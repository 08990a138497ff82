package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/progress"
)

// An interrupted command has grace to stop by itself, and then lastWords after any save.
const (
	grace     = 600 * time.Millisecond
	lastWords = 100 * time.Millisecond
)

// errInterrupted begins the message of every command that a signal stopped. patience-ray tells
// a lost job from a failed one by it.
var errInterrupted = errors.New("interrupted")

// execute runs the command. Once ctx ends it returns within a second, even if the command waits
// on a pipe or on an agent that takes no notice: all that is stored is whole at every moment.
func execute(ctx context.Context, root *cobra.Command) error {
	display := progress.New(os.Stderr, "")
	done := make(chan error, 1)
	go func() { done <- root.ExecuteContext(progress.With(ctx, display)) }()
	late := make(chan struct{})
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		atomicfile.AwaitSaving()
		time.Sleep(lastWords)
		close(late)
	})
	select {
	case err := <-done:
		display.Clear()
		return interrupted(ctx, err)
	case <-late:
		atomicfile.Abandon()
		return errInterrupted
	}
}

// interrupted words the error of a command that a signal stopped.
func interrupted(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil && (errors.Is(err, cause) || errors.Is(err, context.Canceled)) {
		return errInterrupted
	}
	return err
}
