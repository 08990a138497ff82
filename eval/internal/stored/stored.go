// Package stored goes through the episodes of a run's folder.
package stored

import (
	"cmp"
	"context"

	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/progress"
)

// Each calls visit on the run's episodes in order, until the first error or the end of ctx. Its
// progress counts them as the given things.
func Each(ctx context.Context, run *runs.Run, things string, visit func(*runs.Episode) error) error {
	next, end := progress.Counter(ctx, things, run.Len())
	defer end()
	for e, err := range run.Episodes() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := visit(e); err != nil {
			return err
		}
		next()
	}
	return nil
}
