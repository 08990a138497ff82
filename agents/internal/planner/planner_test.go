package planner

import (
	"testing"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func deal(game, source string, index int) engine.State {
	return must(must(deals.Open(must(engine.Load(game)), source, deals.Validation, 0)).Deal(index))
}

// play plays s to its end, and returns the moves.
func play(t *testing.T, p *Planner, s *engine.State) (all []engine.Move) {
	t.Helper()
	p.Reset(1)
	for {
		moves, _ := p.Plan(&s.View, 1000-len(all))
		if len(moves) == 0 {
			return all
		}
		for _, m := range moves {
			if err := s.Apply(m); err != nil {
				t.Fatal(err)
			}
		}
		all = append(all, moves...)
	}
}

func TestTenTimesTheBudgetWinsMore(t *testing.T) {
	for _, useSolver := range []bool{false, true} {
		var wins []int
		for _, budget := range []int{2_000, 20_000} {
			wins = append(wins, 0)
			for i := range 16 {
				s := deal("thirty-nine-steps", "screened", i)
				p := New(value.Nearest(&s.View), budget, useSolver)
				if play(t, p, &s); s.Won() {
					wins[len(wins)-1]++
				}
				// A line of play with no search values up to about 3,000 positions.
				if p.spent() > budget+3000 || !useSolver && p.solved > 0 {
					t.Errorf("deal %d: %d of a budget of %d was spent, %d by the solver", i, p.spent(), budget, p.solved)
				}
			}
		}
		if wins[1] <= wins[0] {
			t.Errorf("with the solver %t, the wins are %v", useSolver, wins)
		}
	}
}
