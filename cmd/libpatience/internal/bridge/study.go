package bridge

import (
	"context"
	"errors"
	"fmt"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
)

type slotRequest struct {
	Slot int `json:"slot"`
}

func (e *environments) slot(i int) (*env.Env, error) {
	if i < 0 || i >= e.vector.Len() {
		return nil, fmt.Errorf("there is no environment %d", i)
	}
	return e.vector.Env(i), nil
}

func (e *environments) text(_ call, r *slotRequest) (any, error) {
	one, err := e.slot(r.Slot)
	if err != nil {
		return nil, err
	}
	return one.Render(), nil
}

func (e *environments) picture(c call, r *slotRequest) (any, error) {
	one, err := e.slot(r.Slot)
	if err != nil {
		return nil, err
	}
	return nil, drawPicture(c.memory.Pixels, e.config.Game, one.View())
}

func (e *environments) position(_ call, r *slotRequest) (any, error) {
	one, err := e.slot(r.Slot)
	if err != nil {
		return nil, err
	}
	if err := checkBegun(one); err != nil {
		return nil, err
	}
	return one.View().Position(), nil
}

// macros lists the macro moves of a single environment.
func (e *environments) macros(call, *none) (any, error) {
	one := e.vector.Env(0)
	if err := checkBegun(one); err != nil {
		return nil, err
	}
	var tree macro.Tree
	root := tree.Reset(one.View())
	return macroMoves(one, &tree, &root, nil)
}

// checkBegun reports an environment that has never been reset, whose view is the zero value.
func checkBegun(e *env.Env) error {
	if e.View().NumPiles() == 0 {
		return env.ErrNeedsReset
	}
	return nil
}

// A macroMove is the actions of a choice, and the value of the position after them.
type macroMove struct {
	Actions []int      `json:"actions"`
	Value   *valuation `json:"value,omitempty"`
}

// macroMoves lists the choices at the root of a tree of e's position. Unless judge is nil, it
// values each.
func macroMoves(e *env.Env, tree *macro.Tree, root *macro.Position, judge func(*macro.Position) *valuation) ([]macroMove, error) {
	if e.Config().Mask == env.MaskUseful {
		return nil, errNeedsLegal("macro moves have")
	}
	var choices []macro.Choice
	moves := []macroMove{}
	for choice, next := range tree.Choices(root) {
		choices, moves = append(choices, choice), append(moves, macroMove{})
		if judge != nil {
			moves[len(moves)-1].Value = judge(next)
		}
	}
	for i, choice := range choices {
		moves[i].Actions = actionsOf(e, *e.View(), tree.Line(nil, choice))
	}
	return moves, nil
}

// errNeedsLegal is the error for a player whose moves the useful mask would not let it finish.
func errNeedsLegal(subject string) error {
	return fmt.Errorf(`%s moves that the useful mask bars, and that mask would end games that can be won; `+
		`make the environment with mask="legal"`, subject)
}

// actionsOf returns the actions of e that play a line from v, which knows every card that the
// line uses.
func actionsOf(e *env.Env, v engine.View, line []engine.Move) []int {
	actions := make([]int, len(line))
	for i, m := range line {
		actions[i] = e.ActionSpace().Action(&v, m)
		v.Do(m)
	}
	return actions
}

type solveRequest struct {
	Nodes      int  `json:"nodes"`
	Thoughtful bool `json:"thoughtful"`
	// MaxSteps, unless it is 0, is the step limit of a wrapper.
	MaxSteps int `json:"max_steps"`
}

// solve decides the position of a single environment. Unless the episode is over, a line that it gives wins in it.
func (e *environments) solve(c call, r *solveRequest) (any, error) {
	return solve(c.ctx, e.vector.Env(0), r)
}

func solve(ctx context.Context, e *env.Env, r *solveRequest) (any, error) {
	if e.KnowsUnseen() && !r.Thoughtful {
		return nil, fmt.Errorf("the solver would see the order of %d unseen cards: ask it about env.resample(seed), "+
			"or pass thoughtful=True for a result that is not fair play", e.View().Hidden())
	}
	s, err := e.Deal()
	if err != nil {
		return nil, err
	}
	for _, m := range e.Moves(nil) {
		s.Do(m)
	}
	s.Reveal()
	result := solver.Solve(ctx, s, solver.Options{Nodes: r.Nodes})
	going := e.Info().End == env.Playing
	if going && len(result.Line) > stepsLeft(e, r.MaxSteps) { // a shorter line may exist
		result = solver.Result{Verdict: solver.Unknown}
	}
	actions, trial := actionsOf(e, s.View, result.Line), e.Clone()
	for i := 0; going && i < len(actions); i++ {
		if _, err := trial.Step(actions[i]); errors.Is(err, env.ErrNeedsReset) {
			return nil, fmt.Errorf("the position can be won, but this episode would end after %d of the line's %d actions: %s",
				i, len(actions), whyCut(trial.Info().End))
		}
	}
	return map[string]any{"verdict": result.Verdict, "actions": actions}, ctx.Err()
}
