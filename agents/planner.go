package agents

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/plan"
)

// planner follows the lines that a search finds.
type planner struct {
	search *plan.Planner
	line   line
	why    opinion
}

func (a *planner) Reset(seed uint64) {
	a.search.Reset(seed)
	a.line.clear()
}

func (a *planner) Act(t *Turn) engine.Move {
	m := a.line.next(&t.View)
	if m == engine.NoMove {
		moves, value := a.search.Plan(&t.View, t.StepsLeft)
		a.line.set(&t.View, moves)
		a.why.best, m = value, a.line.next(&t.View)
	}
	a.why.carryOn(m)
	return m
}

func (a *planner) Explain() Explanation { return a.why.explain() }
