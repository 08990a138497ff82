package agents

import (
	"context"

	"github.com/patience/patience/engine"
)

// An Interruptible is an agent that may think for long, and can be told to stop.
type Interruptible interface {
	Agent
	// SetContext makes Act return soon after ctx ends, with any legal move or [GiveUp]. The
	// agent is then of no use until it is reset.
	SetContext(ctx context.Context)
}

// WithContext returns an agent that plays as a does until ctx ends, and then gives up: in the
// middle of a move if a is [Interruptible]. Such a game is no result.
func WithContext(ctx context.Context, a Agent) Agent {
	if i, ok := a.(Interruptible); ok {
		i.SetContext(ctx)
	}
	return bounded{a, ctx}
}

type bounded struct {
	Agent
	ctx context.Context
}

func (b bounded) Act(t *Turn) engine.Move {
	if b.ctx.Err() != nil {
		return GiveUp
	}
	return b.Agent.Act(t)
}

func (b bounded) Err() error {
	if f, ok := b.Agent.(Fallible); ok {
		return f.Err()
	}
	return nil
}
