package agents

import (
	"context"

	"github.com/patience/patience/agents/internal/planner"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
)

// planning follows the lines that a search finds.
type planning struct {
	search *planner.Planner
	line   line
	value  value.Value // of the line
}

func (a *planning) Reset(seed uint64) {
	a.search.Reset(seed)
	a.line.clear()
}

func (a *planning) SetContext(ctx context.Context) { a.search.Context = ctx }

func (a *planning) Act(t *Turn) engine.Move {
	return a.line.next(&t.View, func(dst []engine.Move) []engine.Move {
		moves, expected := a.search.Plan(&t.View, t.StepsLeft)
		a.value = expected
		return append(dst, moves...)
	})
}

func (a *planning) Err() error { return a.search.Err() }

func (a *planning) Explain() Explanation {
	return explain([]engine.Move{a.line.last()}, []value.Value{a.value})
}

const maxBudget = 1_000_000

// defaultBudget is in thousands of positions. A game that is decided early leaves most of it unspent,
// so Thieves of Egypt can afford more, as can Thirty Nine Steps with the solver or with a stock.
func defaultBudget(game *engine.Game, useSolver bool) int {
	switch name := game.BuiltIn(); {
	case name == "thieves-of-egypt", name == "thirty-nine-steps" && useSolver:
		return 1000
	case name == "thirty-nine-steps-stock":
		return 300
	}
	return 100
}

func openPlanner(game *engine.Game, opts *Options) (Factory, error) {
	useSolver := opts.Bool("solver", true)
	budget := 1000 * opts.Int("budget", defaultBudget(game, useSolver), 1, maxBudget)
	net, err := opts.evaluator(game)
	return Factory{New: func() Agent { return &planning{search: planner.New(net, budget, useSolver)} }}, err
}
