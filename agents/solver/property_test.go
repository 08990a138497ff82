package solver

import (
	"context"
	"math"
	"os"
	"slices"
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
		if won && !checkWindows(t, s.View, r.Line, DefaultNodes) {
			t.Fatalf("a window found no win in:\n%v", s.View)
		}
	})
	if t.Log(met); met[Winnable] < 50 || met[Unwinnable] < 50 {
		t.Errorf("too few positions of one kind: %v", met)
	}
}

// checkWindows fails if a window calls v lost, or a position on a line that wins it. Each
// ladder has so many nodes for v, and as many for the line. It reports whether every window won v.
func checkWindows(t interface{ Fatalf(string, ...any) }, v engine.View, line []engine.Move, nodes int) (allWon bool) {
	allWon = true
	views := []engine.View{v}
	for i, m := range line {
		views = append(views, views[i])
		views[i+1].Do(m)
	}
	game := newSearch(treeOf(&v).Relaxed(), math.MaxInt)
	for _, l := range ladders(game) {
		if game.budget.allow(nodes); l.climb() == Unwinnable {
			t.Fatalf("the window of %d ranks up to %d calls this lost:\n%v", l.won+1, l.top, v)
		}
		allWon = allWon && l.won == l.width
		// From the end, so that each search soon meets a position that is known.
		game.budget.allow(nodes)
		for _, at := range slices.Backward(views) {
			if p := game.tree.At(&at); l.rungs[len(l.rungs)-1].solveFor(&p) == Unwinnable {
				t.Fatalf("the windows up to %d call this lost:\n%v\nIt comes from:\n%v", l.top, at, v)
			}
		}
	}
	return allWon
}

// Small games seldom run short of parents while Kings bar the waste, as this one's narrow wins do.
func TestNoWindowRefutesAWinOfTheStockReading(t *testing.T) {
	won := 0
	for i := range 24 {
		s := deal(t, "thirty-nine-steps-stock", "shuffled", i)
		s.Reveal()
		if r := Solve(context.Background(), s, Options{Nodes: 30_000}); r.Verdict == Winnable {
			won++
			checkWindows(t, s.View, r.Line, 3000)
		}
	}
	if won < 5 {
		t.Errorf("only %d deals were won", won)
	}
}
