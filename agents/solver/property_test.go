package solver

import (
	"context"
	"flag"
	"maps"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/smallgame"
)

// TestMain seeds the property tests; -rapid.seed=0 draws a fresh seed.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// smallPosition draws a revealed position. Half have the rules that chains are for.
func smallPosition(t *rapid.T, cards int) engine.State {
	rules := smallgame.Rules(t)
	if rapid.Bool().Draw(t, "chains") {
		rules.Build, rules.RunMoves, rules.Fill = engine.AnySuit, false, engine.FillNone
	}
	s := smallgame.Position(t, rules, cards)
	s.Reveal()
	return s
}

func TestEverySearchAgreesWithPlainSearch(t *testing.T) {
	met := map[Verdict]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := smallPosition(t, rapid.IntRange(14, 26).Draw(t, "cards"))
		won, decided := smallgame.Exhaust(s, 3000)
		if !decided {
			return
		}
		want := map[bool]Verdict{true: Winnable, false: Unwinnable}[won]
		met[want]++
		check := func(name string, got Verdict, line []engine.Move) {
			if got != want || won && !wins(s.View, line) {
				t.Fatalf("%s says %s with the line %v, but it is %s:\n%v", name, got, line, want, s.View)
			}
		}
		r := Solve(context.Background(), s, Options{})
		check("Solve", r.Verdict, r.Line)

		// The beam finds most wins first, so the proving searches are also asked alone.
		g := newGame(&s.View)
		if search := newSearch(g, DefaultNodes); g.suits != nil {
			var line []engine.Move
			verdict := search.solveRoot()
			if verdict == Winnable {
				line = search.line()
			}
			check("the tally search", verdict, line)
		}
		exact := exactSearch{relaxed: newSearch(g, DefaultNodes), seen: table{limit: DefaultMemory}}
		verdict := exact.solve(&s.View)
		check("the exact search", verdict, exact.line)
		for _, w := range g.windows() {
			if won && newSearch(w, DefaultNodes).solveRoot() != Winnable {
				t.Fatalf("the window that exempts %x calls this lost:\n%v", w.exempt, s.View)
			}
		}
	})
	if t.Log(met); met[Winnable] < 50 || met[Unwinnable] < 50 {
		t.Errorf("too few positions of one kind: %v", met)
	}
}

// A verdict hides most faults in merging positions, so this compares everything
// that can be reached: which cards can be dug out, drawn and sent home together.
func TestTalliesReachWhatPlayReaches(t *testing.T) {
	const limit = 2000
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		s := smallPosition(t, rapid.IntRange(10, 30).Draw(t, "cards"))
		g, plain := newGame(&s.View), newGame(&s.View)
		plain.suits = nil

		played := map[fingerprint]bool{}
		seen := map[engine.View]bool{s.View: true}
		for open := []engine.View{s.View}; len(open) > 0; open = open[1:] {
			if len(seen) > limit {
				return
			}
			at := plain.tallyOf(&open[0])
			played[plain.fingerprint(&at)] = true
			for _, m := range open[0].Moves(nil) {
				next := open[0]
				if next.Do(m); !seen[next] {
					seen[next], open = true, append(open, next)
				}
			}
		}

		stepped, known := map[fingerprint]bool{}, map[fingerprint]bool{}
		for open := []tally{g.tallyOf(&s.View)}; len(open) > 0; open = open[1:] {
			if len(known) > 4*limit {
				return
			}
			stepped[plain.fingerprint(&open[0])] = true
			steps := g.cardSteps(nil, &open[0])
			if g.suits != nil {
				steps = g.chainSteps(nil, &open[0])
			}
			if open[0].canTurn() {
				steps = append(steps, step{from: engine.Stock})
			}
			for _, step := range steps {
				next := open[0]
				if g.do(&next, step); !known[g.fingerprint(&next)] {
					known[g.fingerprint(&next)], open = true, append(open, next)
				}
			}
		}

		for f := range played {
			if !stepped[f] {
				t.Fatalf("play reaches a tally that steps do not:\n%v", s.View)
			}
		}
		if exact := g.suits != nil || s.RunMoves(); exact && !maps.Equal(played, stepped) {
			t.Fatalf("steps reach %d tallies, but play only %d:\n%v", len(stepped), len(played), s.View)
		}
		if len(played) > 20 {
			compared++
		}
	})
	if t.Log(compared); compared < 50 {
		t.Errorf("only %d positions reached more than 20 tallies", compared)
	}
}
