package beam

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/smallgame"
)

func TestMain(m *testing.M) {
	smallgame.Seed(200)
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomSearch() *Search {
	w := poolnet.NewWeights(value.NumFeatures(), poolnet.MinWidth)
	w.Randomize(rand.New(rand.NewPCG(1, 2)))
	return &Search{Judge: &value.Judge{Net: must(value.FromModel(w.Model(value.FeatureVersion)))}}
}

func deal(game, source string, index int) engine.State {
	return must(must(deals.Open(must(engine.Load(game)), source, deals.Validation, 0)).Deal(index))
}

func TestRunToItsEndItAgreesWithPlainSearch(t *testing.T) {
	search, met := randomSearch(), map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := smallgame.Revealed(t, rapid.IntRange(14, 24).Draw(t, "cards"))
		want, decided := smallgame.Exhaust(s, 3000)
		root := search.Judge.Reset(&s.View)
		if !decided || !search.Judge.Complete() {
			return
		}
		search.WinsOnly, search.Spread = rapid.Bool().Draw(t, "wins only"), rapid.Bool().Draw(t, "spread")
		for search.Begin(&root); !search.Done(); {
			search.Expand()
		}
		if met[want]++; search.Won() != want {
			t.Fatalf("the search wins: %t; moves win: %t\n%v", search.Won(), want, s.View)
		}
		for _, end := range search.Ends() {
			at := s
			for _, m := range search.Judge.Line(nil, end.Choices()...) {
				if err := at.Apply(m); err != nil {
					t.Fatal(err)
				}
			}
			if got := float32(at.Home()) / float32(at.NumCards()); got != end.Value.Cards {
				t.Fatalf("the line gets %v of the cards home, and its end says %v", got, end.Value.Cards)
			}
		}
	})
	if met[true] < 20 || met[false] < 20 {
		t.Errorf("too few positions of one kind: %v", met)
	}
}

// A position that is first met as a rival must still be open to the line that comes to it later.
func TestTheFirstSweepIsTheNetworksOwnLineWithItsLambdaReturns(t *testing.T) {
	const lambda = 0.75
	search := randomSearch()
	j := search.Judge
	for i, game := range []string{"thieves-of-egypt", "thirty-nine-steps-stock", "thirty-nine-steps-classic", "thieves-of-egypt"} {
		search.SkipForced = i == 3
		s := deal(game, "shuffled", 0)
		s.Reveal()
		root := j.Reset(&s.View)
		var choices []macro.Choice
		var values []value.Value
		p := root
		for {
			forced := len(j.Candidates(nil, &p)) == 1
			choice, ok := j.Best(&p, func(_ macro.Choice, next *macro.Position) float32 { return j.Value(next).Score() })
			if !ok {
				break
			}
			if choices = append(choices, choice); !forced || !search.SkipForced || j.Won(&p) {
				values = append(values, j.Value(&p))
			}
		}
		if search.SkipForced && len(values) == len(choices) {
			t.Fatalf("%s: no choice is forced", game)
		}
		for search.Begin(&root); len(search.Ends()) == 0; {
			search.Expand()
		}
		if got := search.Ends()[0].Choices(); !slices.Equal(got, choices) {
			t.Fatalf("%s: the first line has %d choices, and the network's own %d others", game, len(got), len(choices))
		}

		want := j.Final(&p)
		check := func(_ *macro.Position, got value.Value) {
			if math.Abs(float64(got.Score()-want.Score())) > 1e-5 {
				t.Fatalf("%s: %d choices in, the target is %v, want %v", game, len(values), got, want)
			}
			if last := len(values) - 1; last >= 0 {
				want, values = values[last].Toward(want, lambda), values[:last]
			}
		}
		if j.Won(&p) { // which is not expanded
			check(nil, want)
		}
		if check(nil, search.BackUp(lambda, check)); len(values) > 0 {
			t.Errorf("%s: %d positions got no target", game, len(values))
		}
	}
}

func TestEndsOfTheGameHaveMostCardsHomeFirstAndOnlyGetBetter(t *testing.T) {
	search := randomSearch()
	search.Keep = 3
	s := deal("thirty-nine-steps", "winnable:hard", 0)
	search.Begin(new(search.Judge.Reset(&s.View)))
	var best []float32
	for range 2000 {
		search.Expand()
		ends := search.Ends()
		if len(ends) > 3 || !slices.IsSortedFunc(ends, func(a, b End) int { return int(1e6 * (b.Value.Cards - a.Value.Cards)) }) {
			t.Fatalf("the ends are %v", ends)
		}
		if len(ends) > 0 {
			best = append(best, ends[0].Value.Cards)
		}
	}
	if !slices.IsSorted(best) || best[0] == best[len(best)-1] {
		t.Errorf("the best end went from %v to %v", best[0], best[len(best)-1])
	}
}

func TestLog2IsNearTheLogarithm(t *testing.T) {
	for x := 1e-9; x < 1e6; x *= 1.37 {
		if miss := math.Log2(x) - float64(log2(float32(x))); miss < -1e-5 || miss > 0.087 {
			t.Errorf("log2(%g) is short by %g", x, miss)
		}
	}
}

func TestNoPositionIsExpandedTwice(t *testing.T) {
	for i := range 5 {
		search, s := randomSearch(), deal("thirty-nine-steps", "screened", i)
		for search.Begin(new(search.Judge.Reset(&s.View))); !search.Done() && search.used < 2000; {
			search.Expand()
		}
		expanded := map[macro.Fingerprint]bool{}
		for _, n := range search.nodes[:search.used] {
			expanded[search.Judge.Fingerprint(&n.position)] = true
		}
		if len(expanded) != search.used {
			t.Errorf("deal %d: %d positions took %d expansions", i, len(expanded), search.used)
		}
	}
}
