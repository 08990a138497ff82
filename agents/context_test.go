package agents_test

import (
	"context"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// ending is a context that ends once it has been asked so often, and counts the questions.
type ending struct {
	context.Context
	left int
}

func (c *ending) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

// Left alone, each of these would think for minutes.
func TestSearchesStopWithTheirContext(t *testing.T) {
	for _, c := range [][2]string{
		{"thirty-nine-steps", "planner:budget=1000000,solver=false"},
		{"thirty-nine-steps-stock", "planner:budget=1000000"},
		{"thieves-of-egypt", "rollout:samples=10000"},
	} {
		game := must(engine.Load(c[0]))
		ctx := &ending{t.Context(), 50}
		agent := agents.WithContext(ctx, must(agents.Open(game, c[1])).New())
		agent.Reset(0)
		e := agents.Episode{State: must(must(deals.Open(game, "screened", deals.Validation, 0)).Deal(0)), StepsLeft: 1000}
		if moves := must(e.Play(agent, nil)); len(moves) > 10 || ctx.left >= 0 {
			t.Errorf("%s played %d moves, and asked %d times", c[1], len(moves), 50-ctx.left)
		}
	}
}
