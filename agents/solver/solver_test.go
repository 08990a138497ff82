package solver

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/macro"
)

func deal(t testing.TB, name, spec string, index int) engine.State {
	t.Helper()
	game, err := engine.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	source, err := deals.Open(game, spec, deals.Validation, 0)
	if err != nil {
		t.Fatal(err)
	}
	s, err := source.Deal(index)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLinesReplayWithinTheStepLimit(t *testing.T) {
	for _, c := range []struct {
		game, deals string
		n, wins     int
	}{
		{"thieves-of-egypt", "shuffled", 20, 20},
		{"thirty-nine-steps-classic", "shuffled", 20, 17},
		{"thirty-nine-steps", "winnable:hard", 20, 19},
		{"thirty-nine-steps-mini", "shuffled", 60, 10},
		{"thirty-nine-steps-stock", "shuffled", 16, 1},
	} {
		won := 0
		for i := range c.n {
			s := deal(t, c.game, c.deals, i)
			r := Solve(context.Background(), s, Options{Nodes: 20_000})
			for _, m := range r.Line {
				if err := s.Apply(m); err != nil {
					t.Fatalf("%s, deal %d: %v", c.game, i, err)
				}
			}
			if s.Won() != (r.Verdict == Winnable) || len(r.Line) > 1000 || r.Verdict == Unwinnable && c.deals != "shuffled" {
				t.Errorf("%s, deal %d: %s, and %d moves put %d cards home", c.game, i, r.Verdict, len(r.Line), s.Home())
			}
			if s.Won() {
				won++
			}
		}
		if won < c.wins {
			t.Errorf("%s: won %d of %d, want at least %d", c.game, won, c.n, c.wins)
		}
	}
}

func TestFavouringWinsPutsOffProofs(t *testing.T) {
	nodes := func(favour bool) int {
		return Solve(context.Background(), deal(t, "thirty-nine-steps", "screened", 3), Options{FavourWins: favour}).Nodes
	}
	if plain, favoured := nodes(false), nodes(true); favoured <= plain {
		t.Errorf("%d nodes, and %d with FavourWins", plain, favoured)
	}
}

func TestEveryPositionOnAWinningLineIsWinnable(t *testing.T) {
	for _, c := range [][2]string{{"thirty-nine-steps", "winnable:medium"}, {"thirty-nine-steps-classic", "shuffled"}} {
		s := deal(t, c[0], c[1], 0)
		line := Solve(context.Background(), s, Options{}).Line
		for moves := range slices.Chunk(line, 25) {
			for _, m := range moves {
				s.Do(m)
			}
			revealed := s
			revealed.Reveal()
			if r := Solve(context.Background(), s, Options{}); r.Verdict != Winnable || !wins(revealed.View, r.Line) {
				t.Fatalf("%s with the line %v:\n%v", r.Verdict, r.Line, revealed.View)
			}
		}
		if !s.Won() {
			t.Errorf("%s was not won", c[0])
		}
	}
}

// The mined deals are won narrowly, so a proof that claims too much should trip on them.
func TestNoProofRefutesAMinedLine(t *testing.T) {
	for r, err := range gamefile.ReadFile("../../engine/deals/testdata/mined.jsonl") {
		if err != nil {
			t.Fatal(err)
		}
		_, err = r.Replay(func(played int, s *engine.State) error {
			if deadlock.Dead(&s.View) {
				return fmt.Errorf("called dead after %d moves", played)
			}
			return nil
		})
		if err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
	}
}

func TestSchedulesDecideWhatTheBeamDoesNot(t *testing.T) {
	for index, want := range map[int]Verdict{3: Unwinnable, 85: Winnable} {
		if r := Solve(context.Background(), deal(t, "thirty-nine-steps", "screened", index), Options{}); r.Verdict != want || r.Method != "schedule" {
			t.Errorf("deal %d is %s by %q", index, r.Verdict, r.Method)
		}
	}
}

// The beam's plain ways to move runs fail here, at any width.
func TestExactSearchGetsItsTurn(t *testing.T) {
	var pack []engine.Card
	for word := range strings.FieldsSeq("7H 4H 9H  QS 9S JH 6H  8H  3H JS 2H TS KH TH  KS 8S 7S QH 5H  AH AS 2S 3S 4S 5S 6S") {
		c, err := engine.ParseCard(word)
		if err != nil {
			t.Fatal(err)
		}
		pack = append(pack, c)
	}
	game, err := engine.NewGame(engine.Rules{
		Name: "own", Decks: 1, Suits: []string{"spades", "hearts"}, Piles: []int{3, 4, 1, 6, 5}, Build: engine.SameSuit, Fill: engine.FillAny,
	})
	if err != nil {
		t.Fatal(err)
	}
	s, err := game.Deal(pack)
	if err != nil {
		t.Fatal(err)
	}
	for s.StockLen() > 0 {
		s.Do(engine.Draw)
		s.Do(engine.NewMove(engine.Waste, engine.Foundation, 1))
	}
	if r := Solve(context.Background(), s, Options{}); r.Method != "exact" || !wins(s.View, r.Line) {
		t.Errorf("%s by %q after %d nodes", r.Verdict, r.Method, r.Nodes)
	}
}

func treeOf(v *engine.View) *macro.Tree {
	var tree macro.Tree
	tree.Reset(v)
	return &tree
}

// newSearch returns a tally search with a budget of its own.
func newSearch(g *macro.Tree, nodes int) *tallySearch {
	b := &budget{total: nodes, halt: func() bool { return false }}
	b.allow(nodes)
	return &tallySearch{tree: g, budget: b, known: table{limit: DefaultMemory}, keepWin: true}
}

// hard returns a deal that takes far more nodes than the tests allow it.
func hard(t testing.TB) engine.State { return deal(t, "thirty-nine-steps", "screened", 195) }

func TestBudgetIsKeptAndResultsRepeat(t *testing.T) {
	for _, nodes := range []int{1, 100, 20_000} {
		if r := Solve(context.Background(), hard(t), Options{Nodes: nodes}); r.Verdict != Unknown || r.Nodes != nodes {
			t.Errorf("%s after %d nodes of %d", r.Verdict, r.Nodes, nodes)
		}
	}
	s := deal(t, "thirty-nine-steps", "winnable:hard", 1)
	if a, b := Solve(context.Background(), s, Options{}), Solve(context.Background(), s, Options{}); !reflect.DeepEqual(a, b) {
		t.Errorf("got %v, then %v", a, b)
	}
}

func TestEndedContextGivesUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if r := Solve(ctx, deal(t, "thieves-of-egypt", "shuffled", 0), Options{}); r.Verdict != Unknown || r.Nodes > 0 {
		t.Errorf("%s after %d nodes", r.Verdict, r.Nodes)
	}
}

// A watcher measures the live heap now and then, as the search asks whether to stop.
type watcher struct {
	context.Context
	calls int
	peak  uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (w *watcher) Err() error {
	if w.calls++; w.calls%32 == 0 {
		w.peak = max(w.peak, liveHeap())
	}
	return nil
}

func TestMemoryIsCapped(t *testing.T) {
	const limit = 1 << 20
	s, before := hard(t), liveHeap()
	held := func(memory int) uint64 {
		w := &watcher{Context: context.Background(), peak: before}
		if r := Solve(w, s, Options{Nodes: 200_000, Memory: memory}); r.Verdict != Unknown {
			t.Errorf("%s in %d bytes", r.Verdict, memory)
		}
		return w.peak - before
	}
	if capped, free := held(limit), held(DefaultMemory); capped > limit || free <= limit {
		t.Errorf("held %d bytes under a cap of %d, and %d without", capped, limit, free)
	}
}

func TestShortenTakesOutDetours(t *testing.T) {
	s := deal(t, "thirty-nine-steps", "winnable:easy", 0)
	line := Solve(context.Background(), s, Options{}).Line
	var padded []engine.Move
	at := s
	for _, next := range line {
		for _, m := range at.Moves(nil) {
			if at.Reversible(m) {
				padded = append(padded, m, engine.NewMove(m.To(), m.From(), 1))
				break
			}
		}
		padded = append(padded, next)
		at.Do(next)
	}
	before := len(padded)
	if short := shorten(&s.View, padded); before < len(line)+20 || len(short) > len(line) || !wins(s.View, short) {
		t.Errorf("a line of %d moves, padded to %d, was shortened to %d", len(line), before, len(short))
	}
}

func BenchmarkUndecidedDeal(b *testing.B) {
	s := hard(b)
	for b.Loop() {
		Solve(context.Background(), s, Options{})
	}
	b.ReportMetric(float64(b.N)*DefaultNodes/b.Elapsed().Seconds(), "nodes/s")
}

func ExampleSolve() {
	game, _ := engine.Load("thieves-of-egypt")
	source, _ := deals.Open(game, "pysol:32001", deals.Test, 0)
	state, _ := source.Deal(0)

	result := Solve(context.Background(), state, Options{})
	for _, move := range result.Line {
		state.Do(move)
	}
	fmt.Println(result.Verdict, state.Won())
	// Output: winnable true
}
