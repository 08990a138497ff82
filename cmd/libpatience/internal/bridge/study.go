package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
)

type slotRequest struct {
	Slot int `json:"slot"`
}

// ofSlot makes an operation on environments of one on the environment in a slot.
func ofSlot(do func(*env.Env, *Memory) (any, error)) operation {
	return typed(func(e *environments, c call, r *slotRequest) (any, error) {
		if r.Slot < 0 || r.Slot >= e.vector.Len() {
			return nil, fmt.Errorf("there is no environment %d", r.Slot)
		}
		return do(e.vector.Env(r.Slot), c.memory)
	})
}

func render(e *env.Env, _ *Memory) (any, error) { return e.Render(), nil }

func position(e *env.Env, _ *Memory) (any, error) {
	if e.View().NumPiles() == 0 { // the view is the zero value until the first reset
		return nil, env.ErrNeedsReset
	}
	return e.View().Position(), nil
}

// macros lists the macro moves of a single environment and, if a valuer is named, their values.
func (e *environments) macros(c call, r *valuerRequest) (any, error) {
	t, err := env.NewTree(e.present(), env.TreeOptions{Workers: 1})
	if err != nil {
		return nil, err
	}
	nodes, moves, badMoves := macroMoves(t, e.vector.Env(0))
	answer := map[string]any{"moves": moves}
	if r.Valuer != 0 {
		answer["values"], err = r.estimate(c.library, t, nodes...)
	}
	return answer, cmp.Or(err, badMoves)
}

// macroMoves lists the children of a tree's first root that e, which is at that position, can play, and the actions of each.
// Ordinary actions are refused where they would lose what the tree keeps open.
func macroMoves(t *env.Tree, e *env.Env) (nodes []int, moves [][]int, err error) {
	c := e.Config()
	switch {
	case c.Actions == env.ActionsMacro:
	case macro.Freezes(c.Game.Rules()):
		return nil, nil, fmt.Errorf("in %s, to play one macro move at a time settles which suits are frozen where, and that loses games that can be won; "+
			`make the environment with actions="macro", or search a Tree and play a whole line`, c.Game.Name())
	case c.Mask == env.MaskUseful:
		return nil, nil, errNeedsLegal("macro moves have")
	}
	children, err := t.Expand(nil, []int{0})
	moves = [][]int{}
	offered := e.Actions(nil)
	for i := 0; i < len(children) && err == nil; i++ {
		line := []int{0}
		if c.Actions == env.ActionsMacro {
			line[0], err = t.Action(children[i])
		} else {
			line, err = t.Line(children[i])
		}
		if err == nil && (c.Actions != env.ActionsMacro || slices.Contains(offered, line[0])) {
			nodes, moves = append(nodes, children[i]), append(moves, line)
		}
	}
	return nodes, moves, err
}

// errNeedsLegal is the error for a player whose moves the useful mask would not let it finish.
func errNeedsLegal(subject string) error {
	return fmt.Errorf(`%s moves that the useful mask bars, and that mask would end games that can be won; `+
		`make the environment with mask="legal"`, subject)
}

type solveRequest struct {
	guidanceSettings
	Nodes      int  `json:"nodes"`
	Thoughtful bool `json:"thoughtful"`
	// MaxSteps, unless it is 0, is the step limit of a wrapper.
	MaxSteps int `json:"max_steps"`
}

// solve relays the verdict on the position of a single environment. Unless the episode is over, a line that it gives wins in it.
func (e *environments) solve(c call, r *solveRequest) (any, error) {
	solution := map[string]any{}
	return r.relay(c, e.config.Game, 1, func(at *seat, _ int) error {
		verdict, actions, err := solve(at, e.vector.Env(0), r)
		solution["verdict"], solution["actions"] = verdict, append([]int{}, actions...)
		return err
	}, solution)
}

func solve(at *seat, e *env.Env, r *solveRequest) (solver.Verdict, []int, error) {
	if e.KnowsUnseen() && !r.Thoughtful {
		return "", nil, fmt.Errorf("the solver would see the order of %d unseen cards: ask it about env.resample(seed), "+
			"or pass thoughtful=True for a result that is not fair play", e.View().Hidden())
	}
	s, err := e.Deal()
	if err != nil {
		return "", nil, err
	}
	for _, m := range e.Moves(nil) {
		s.Do(m)
	}
	var net value.Evaluator
	if r.Network != "" {
		net = &guest{seat: at}
	}
	result := solver.SolveWith(at.ctx, s, solver.Options{Nodes: r.Nodes}, net)
	actions, whole, err := e.ActionsOf(result.Line)
	own, going := e.Config().MaxSteps, e.Info().End == env.Playing
	// No proof holds for the other arrangements of the suits, and a shorter line may exist.
	if result.Verdict == solver.Unwinnable && e.Undecided() ||
		!whole || going && e.Info().Steps+len(actions) > min(own, cmp.Or(r.MaxSteps, own)) && len(actions) > 0 {
		result.Verdict, actions = solver.Unknown, nil
	}
	trial := e.Clone()
	for i := 0; going && i < len(actions); i++ {
		if _, err := trial.Step(actions[i]); errors.Is(err, env.ErrNeedsReset) {
			return "", nil, fmt.Errorf("the position can be won, but this episode would end after %d of the line's %d actions: %s",
				i, len(actions), whyCut(trial.Info().End))
		}
	}
	return result.Verdict, actions, cmp.Or(result.Err, err)
}
