package eval

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/internal/ordered"
	"github.com/patience/patience/eval/runs"
)

// An outcome is an episode that has been replayed and, if it is the solver's, all that it found.
type outcome struct {
	*runs.Episode
	solved solver.Result
}

// play is the one runner of agents and of the solver. It plays the slots after the first skip,
// and calls emit with their outcomes in order.
func (p *schedule) play(ctx context.Context, skip, workers int, emit func(outcome) error) error {
	newWorker := func() func(runs.Slot) (outcome, error) {
		w := &worker{schedule: p, suite: -1}
		return func(slot runs.Slot) (outcome, error) { return w.do(ctx, slot) }
	}
	return ordered.Map(ctx, p.slotsAfter(skip), workers, newWorker, emit)
}

// A worker plays episodes with agents of its own.
type worker struct {
	*schedule
	// agents are those of one suite, each made when it is first needed.
	suite  int
	agents map[int]agents.Agent
	moves  []engine.Move
}

func (w *worker) do(ctx context.Context, slot runs.Slot) (o outcome, err error) {
	e, err := w.deal(ctx, slot)
	if err != nil {
		return o, err
	}
	if w.suite != slot.Suite {
		w.suite, w.agents = slot.Suite, map[int]agents.Agent{}
	}
	if w.manifest.Suites[e.Suite].Agents[e.Agent].Solver {
		o.solved = w.solve(ctx, e)
	} else if err := w.act(ctx, e); err != nil {
		return o, w.fault(e, err)
	}
	// A game or a search that was cut short must not be kept as a loss.
	if ctx.Err() != nil {
		return o, ctx.Err()
	}
	if err := w.manifest.Settle(e); err != nil {
		return o, w.fault(e, err)
	}
	o.Episode = e
	return o, nil
}

func (w *worker) solve(ctx context.Context, e *runs.Episode) solver.Result {
	began := time.Now()
	r := solver.Solve(ctx, e.Start, *w.suites[e.Suite].Solver)
	e.Moves, e.Elapsed = r.Line, time.Since(began)
	switch r.Verdict {
	case solver.Winnable:
		e.End = runs.Won
	case solver.Unwinnable:
		e.End = runs.Unwinnable
	}
	return r
}

func (w *worker) act(ctx context.Context, e *runs.Episode) (err error) {
	spec := &w.manifest.Suites[e.Suite].Agents[e.Agent]
	game := agents.Episode{State: e.Start, StepsLeft: w.manifest.MaxSteps}
	if spec.Thoughtful {
		game.State.Reveal()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic at %s: %v", panicSite(), cause)
		}
		if err != nil {
			err = fmt.Errorf("move %d: %w", w.manifest.MaxSteps-game.StepsLeft+1, err)
		}
	}()
	agent, ok := w.agents[e.Agent]
	if !ok {
		agent = agents.WithContext(ctx, w.suites[e.Suite].Agents[e.Agent].New())
		w.agents[e.Agent] = agent
	}
	began := time.Now()
	agent.Reset(spec.EpisodeSeed(e.Deal))
	w.moves, err = game.Play(agent, w.moves[:0])
	e.Moves, e.Elapsed = slices.Clone(w.moves), time.Since(began)
	return err
}

// panicSite returns the file and line that panicked. Call it from the deferred
// function that recovers.
func panicSite() string {
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])])
	for {
		f, more := frames.Next()
		if !more || !strings.HasPrefix(f.Function, "runtime.") && !strings.HasPrefix(f.Function, "internal/") {
			return fmt.Sprintf("%s:%d", filepath.Base(f.File), f.Line)
		}
	}
}
