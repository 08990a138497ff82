package planner

import (
	"slices"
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
			solved := 0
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
				solved += p.solved
			}
			if useSolver && budget > 2_000 && solved == 0 {
				t.Error("the solver was never asked")
			}
		}
		if wins[1] <= wins[0] {
			t.Errorf("with the solver %t, the wins are %v", useSolver, wins)
		}
	}
}

// plan returns a planner after its first plan from v, with that plan and its value.
func plan(v *engine.View, budget, maxMoves int, useSolver bool) (*Planner, []engine.Move, value.Value) {
	p := New(value.Nearest(v), budget, useSolver)
	p.Reset(1)
	moves, expected := p.Plan(v, maxMoves)
	return p, moves, expected
}

func TestATurnHasItsShareOfTheBudget(t *testing.T) {
	const budget = 640_000
	for game, share := range map[string]int{"thirty-nine-steps-stock": budget * 7 / 8, "thieves-of-egypt": budget / 16} {
		most, rollouts := 0, 0
		for i := range 10 {
			s := deal(game, "shuffled", i)
			p, _, _ := plan(&s.View, budget, 1000, true)
			most, rollouts = max(most, p.spent()*s.Hidden()), rollouts+p.sampler.Calls
		}
		// The last round of rollouts goes a little over.
		if most < share || most > share*3/2 || rollouts == 0 {
			t.Errorf("%s: a turn spent at the rate of %d of its %d, with %d in rollouts", game, most, share, rollouts)
		}
	}
}

func TestASureTurnIsNotSearched(t *testing.T) {
	met := 0
	for i := range 100 {
		s := deal("thieves-of-egypt", "shuffled", i)
		if quick, _, first := plan(&s.View, 1, 1000, true); first.Win > sure {
			met++
			if p, _, _ := plan(&s.View, 1_000_000, 1000, true); p.spent() != quick.spent() {
				t.Errorf("deal %d, worth %v, took %d positions and not %d", i, first.Win, p.spent(), quick.spent())
			}
		}
	}
	if met == 0 {
		t.Error("no turn was sure")
	}
}

func TestAWinEndsTheSearch(t *testing.T) {
	met := 0
	for i := range 6 {
		s := deal("thirty-nine-steps-mini", "screened", i)
		if quick, _, first := plan(&s.View, 1, 1000, true); first.Win == 1 {
			met++
			if p, _, _ := plan(&s.View, 100_000, 1000, true); p.spent() != quick.spent() {
				t.Errorf("deal %d took %d positions and not %d", i, p.spent(), quick.spent())
			}
		}
	}
	if met == 0 {
		t.Error("the network won no deal")
	}
}

// A line that cannot win within the limit still gets cards home.
func TestAWinThatIsTooLongDoesNotReplaceTheBestLine(t *testing.T) {
	replaced := 0
	for i := range 10 {
		s := deal("thirty-nine-steps", "screened", i)
		_, best, _ := plan(&s.View, 20_000, 1, true)
		_, moves, expected := plan(&s.View, 20_000, 1000, true)
		if !slices.Equal(best, moves) && expected.Win == 1 {
			replaced++
		}
		if len(best) == 0 {
			t.Errorf("deal %d has no line", i)
		}
	}
	if replaced == 0 {
		t.Error("no deal's line depended on the limit")
	}
}

func TestRolloutsOverturnTheNetworksChoiceOnlyAmongCloseOnes(t *testing.T) {
	overturned := 0
	for i := range 30 {
		s := deal("thirty-nine-steps-stock", "shuffled", i)
		p, _, expected := plan(&s.View, 200_000, 1000, true)
		best := p.search.Ends()[0].Value
		if expected != best {
			overturned++
		}
		if expected.Score() < best.Score()-margin {
			t.Errorf("deal %d: it chose a line worth %v over one worth %v", i, expected, best)
		}
	}
	if overturned == 0 {
		t.Error("rollouts changed no choice")
	}
}

func TestARolloutEndsAtTheHorizon(t *testing.T) {
	s := deal("thirty-nine-steps-stock", "shuffled", 0)
	p, hidden := New(value.Nearest(&s.View), 1, false), s.Hidden()
	// Its last draw is valued, not played.
	if p.rollout(&s); s.Hidden() != hidden-(horizon-1) {
		t.Errorf("it drew %d cards", hidden-s.Hidden())
	}
}
