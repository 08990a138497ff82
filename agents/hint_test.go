package agents_test

import (
	"strings"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
)

func hintAt(t *testing.T, game *engine.Game, spec string, v *engine.View) []agents.Advice {
	t.Helper()
	f, err := agents.Open(game, spec)
	if err != nil {
		t.Fatal(err)
	}
	advice, err := agents.Hint(t.Context(), f, v)
	if err != nil {
		t.Fatal(err)
	}
	return advice
}

// In each of these the plans of two positions lead to each other.
func TestAskingAgainAfterEveryMoveGetsOn(t *testing.T) {
	for name, board := range map[string]string{
		"halfway through carrying a run": `thirty-nine-steps-classic
			home 3C AD AD
			3S 9D QD; KC 9C 2H; TD; 3H KD 8S; JH KH; AH 2S QC; 7H 6H; 2S TC 5D 4D; 9S; 7S; 9C KS 8D 7D 6D; 3S JS TH; 7D 8C 4D`,
		"between twin parents": `thirty-nine-steps-classic
			home JC 2D AD 5S 3S 4H AH
			waste 7S QD 5H QS 4C JD TD 9D 4S 8S 8S 7H 5D 7S KH KS 6C QS JS KD 9H 5S 3C
			KH QH JH TH 9H 8H 7H 6H; 6S; KC QH; QD JD TD 9D 8D 7D; 8D; 7D 6D 5D; KC QC JC TC; 3D; TS; 4D; --; 3D; --`,
		"with every card known": `thirty-nine-steps
			home 2C 2C 4D 5S 2H
			3H 3S QS JC TD 9C 8C 7S 6H 5D; 3H 7H KC 3C 6C AH JH TC 9S; QD 4C JD 8D 7C 6D; 3D 6D JD 5C 4H; KD 8C 7C 6S 5H 4C 3C 2S
			2H TC 2D 4H 5C 7H 6S 5H; 8S 9S 9D KS TD 8S KH; KS QC 5D 9C; AD 4D TS 7S 9H 8H; 6C 4S; QD QH KC QH JC
			8H JS 9H 6H TH AS QC KD QS JH TS 9D 8D 7D; 5S 7D JS KH TH`,
	} {
		game, v, err := gamefile.ReadPosition(name, strings.NewReader(strings.ReplaceAll(board, ";", "\n")), nil, "")
		if err != nil {
			t.Fatal(err)
		}
		for seen, progress := map[engine.View]bool{}, false; !progress; {
			if seen[v] {
				t.Fatalf("%s: the hints come back to\n%v", name, v)
			}
			m := hintAt(t, game, "planner:budget=10", &v)[0].Moves[0]
			seen[v], progress = true, !v.Reversible(m)
			v.Do(m)
		}
	}
}

func TestHintsAreLegalAndTheirVerdictsTrue(t *testing.T) {
	rivals, verdicts := 0, map[solver.Verdict]int{}
	for _, name := range engine.Games() {
		game, _ := engine.Load(name)
		source, _ := deals.Open(game, "shuffled", deals.Validation, 4)
		greedy, _ := agents.Open(game, "greedy")
		for i := range 8 {
			start, _ := source.Deal(i)
			if i%2 == 1 {
				start.Reveal()
			}
			e := agents.Episode{State: start, StepsLeft: 9 * i}
			if _, err := e.Play(greedy.New(), nil); err != nil {
				t.Fatal(err)
			}
			firsts := map[engine.Move]bool{}
			advice := hintAt(t, game, "planner:budget=5", &e.State.View)
			for n, a := range advice {
				s := e.State
				for _, m := range a.Moves {
					if err := s.Apply(m); err != nil {
						t.Fatalf("%s, deal %d: %v in %v", name, i, err, a.Moves)
					}
				}
				if len(a.Moves) > 0 {
					if firsts[a.Moves[0]] {
						t.Errorf("%s, deal %d: two options begin with %v", name, i, a.Moves[0])
					}
					firsts[a.Moves[0]] = true
				}
				rivals += min(n, 1)
				verdicts[a.Verdict]++
				truth := solver.Unknown
				if a.Verdict != "" {
					truth = solver.Solve(t.Context(), s, solver.Options{Nodes: 5000}).Verdict
				}
				switch {
				case (a.Verdict == "") != (e.State.Hidden() > 0), (a.Chance == 1) != (a.Verdict == solver.Winnable),
					n == 0 && s.Won() != (a.Verdict == solver.Winnable), n > 0 && a.Verdict == solver.Winnable && advice[0].Verdict != a.Verdict,
					n > 0 && truth != solver.Unknown && a.Verdict != solver.Unknown && truth != a.Verdict:
					t.Errorf("%s, deal %d, option %d: %+v, and the solver says %s", name, i, n, a, truth)
				}
			}
		}
	}
	if rivals < 20 || verdicts[solver.Winnable] == 0 || verdicts[solver.Unwinnable] == 0 || verdicts[""] == 0 {
		t.Errorf("only %d rivals and the verdicts %v were tried", rivals, verdicts)
	}
}

func TestAHintNeedsAFairPlanner(t *testing.T) {
	game, _ := engine.Load("thirty-nine-steps-mini")
	s, _ := game.Deal(game.Pack(nil))
	for _, spec := range []string{"greedy", "planner:thoughtful=true"} {
		f, _ := agents.Open(game, spec)
		if _, err := agents.Hint(t.Context(), f, &s.View); err == nil {
			t.Errorf("%s gave a hint", spec)
		}
	}
}
