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

// A turn is a position, and the moves that were made from it up to the next unseen card.
type turn struct {
	from  engine.State
	moves []engine.Move
}

// play plays s to its end.
func play(p *Planner, s *engine.State) (turns []turn) {
	p.Reset(1)
	for left := 1000; ; {
		moves, _ := p.Plan(&s.View, left)
		if turns = append(turns, turn{*s, slices.Clone(moves)}); len(moves) == 0 {
			return turns
		}
		for _, m := range moves {
			if err := s.Apply(m); err != nil {
				panic(err)
			}
		}
		left -= len(moves)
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
				if play(p, &s); s.Won() {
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
	const share = 14_000
	rules := must(engine.Load("thirty-nine-steps-stock")).Rules()
	for redeals, budget := range []int{share * 8 / 7, share * 16} {
		rules.Redeals = redeals
		source := must(deals.Open(must(engine.NewGame(rules)), "shuffled", deals.Validation, 0))
		most, rollouts := 0, 0
		for i := range 40 {
			s := must(source.Deal(i))
			p, _, _ := plan(&s.View, budget, 1000, true)
			most, rollouts = max(most, p.spent()*(s.Hidden()+overdraw-1)/overdraw), rollouts+p.sampler.Calls
		}
		// The last rollout goes a little over.
		if most < share || most > share*3/2 || rollouts == 0 {
			t.Errorf("with %d redeals a turn spent at the rate of %d of its %d, with %d in rollouts", redeals, most, share, rollouts)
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

func TestARolloutIsLongerForALargerBudgetAndFinishesTheLastTurns(t *testing.T) {
	for _, c := range []struct {
		game                 string
		budget, hidden, left int // its last draw is valued, not played
	}{
		{"thirty-nine-steps-stock", 1, 30, 29},
		{"thirty-nine-steps-stock", 600_000, 30, 27},
		{"thirty-nine-steps-stock", 1, lastTurns, lastTurns - 1},
		{"thirty-nine-steps-stock", 1, lastTurns - 1, 0},
		{"thieves-of-egypt", 1, lastTurns - 1, lastTurns - 2},
	} {
		s := deal(c.game, "shuffled", 0)
		for s.Hidden() > c.hidden {
			s.Do(engine.Draw)
		}
		if New(value.Nearest(&s.View), c.budget, false).rollout(&s); s.Hidden() != c.left {
			t.Errorf("%+v: %d cards are left", c, s.Hidden())
		}
	}
}

func TestAFinalistIsBeatenOnceItCannotGetATrifleAhead(t *testing.T) {
	with := func(scores ...float64) *finalist {
		f := &finalist{scores: scores}
		for _, s := range scores {
			f.sum += s
		}
		return f
	}
	leader := with(1, 2, 1, 2)
	for f, want := range map[*finalist]bool{
		leader:                   false,
		with(1, 2, 1, 2):         true,  // the same in every sample
		with(0.9, 1.9, 0.9, 1.9): true,  // always a little behind
		with(1.9, 0.9, 1.9, 0.9): false, // as far behind, but that may be chance
	} {
		if f.beaten(leader) != want {
			t.Errorf("%v is beaten: %t", f.scores, !want)
		}
	}
}
