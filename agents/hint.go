package agents

import (
	"cmp"
	"context"
	"fmt"

	"github.com/patience/patience/agents/internal/planner"
	"github.com/patience/patience/engine"
)

// An Advice is a way to go on from a position: its Moves, its Chance of a win and, once no card is
// unseen, the solver's Verdict.
type Advice = planner.Option

// Hint returns a planner's line from v, and then up to four rival macro moves, the likeliest to win first. The
// line wins if its verdict says so, and has no moves if none is of any use. The result depends only on the
// view and on the planner, which is one that [Open] or [OpenGuided] has returned.
func Hint(ctx context.Context, f Factory, v *engine.View) ([]Advice, error) {
	a, ok := f.New().(*planning)
	if !ok || f.Thoughtful {
		return nil, fmt.Errorf("a hint needs a fair planner, and %s is not one", f.Name)
	}
	a.SetContext(ctx)
	advice, err := a.search.Advise(v, f.Seed)
	return advice, cmp.Or(context.Cause(ctx), err)
}
