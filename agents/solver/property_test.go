package solver

import (
	"context"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/smallgame"
)

func TestMain(m *testing.M) {
	smallgame.Seed(400)
	os.Exit(m.Run())
}

func TestEverySearchAgreesWithPlainSearch(t *testing.T) {
	met := map[Verdict]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := smallgame.Revealed(t, rapid.IntRange(14, 26).Draw(t, "cards"))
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
		r := Solve(context.Background(), s, Options{FavourWins: rapid.Bool().Draw(t, "favour wins")})
		check("Solve", r.Verdict, r.Line)

		// The beam finds most wins first, so the proving searches are also asked alone.
		g := treeOf(&s.View)
		if search := newSearch(g.Relaxed(), DefaultNodes); g.Complete() {
			var line []engine.Move
			verdict := search.solveRoot()
			if verdict == Winnable {
				line = search.line()
			}
			check("the tally search", verdict, line)
		}
		exact := exactSearch{relaxed: newSearch(g.Relaxed(), DefaultNodes), seen: table{limit: DefaultMemory}}
		verdict := exact.solve(&s.View)
		check("the exact search", verdict, exact.line)
	})
	if t.Log(met); met[Winnable] < 50 || met[Unwinnable] < 50 {
		t.Errorf("too few positions of one kind: %v", met)
	}
}
