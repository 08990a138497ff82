package schedule

import (
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/sat"
	"github.com/patience/patience/internal/smallgame"
)

var crossChecked = flag.Int("deals", 20, "full deals of each game to check against the other proofs, up to 1000")

func TestMain(m *testing.M) {
	smallgame.Seed(400)
	os.Exit(m.Run())
}

type failer interface{ Fatalf(string, ...any) }

func searchOf(v *engine.View) *Search {
	var tree macro.Tree
	tree.Reset(v)
	return New(&tree)
}

// decide returns 'W' with a line that it has replayed, 'L', or '?' once it has done so much work.
func decide(t failer, s *Search, work int) (byte, []engine.Move) {
	for s.Work < work {
		win, lost := s.Next(work - s.Work)
		if lost {
			return 'L', nil
		}
		if win != nil {
			v, line := *s.root, s.tree.Line(nil, win...)
			for _, m := range line {
				if !v.Legal(m) {
					t.Fatalf("%v is not legal in:\n%v", m, v)
				}
				v.Do(m)
			}
			if !v.Won() {
				t.Fatalf("the line does not win:\n%v", s.root)
			}
			return 'W', line
		}
	}
	return '?', nil
}

// admits reports whether the order of a winning line meets the conditions, and so many lemmas taken at random.
func admits(v engine.View, line []engine.Move, lemmas int) bool {
	s, last := searchOf(&v), start
	then := func(face engine.Card, e sat.Event) {
		if face.Rank() != engine.Ace { // the line need not send those home at once
			s.Add(s.Before(last, e))
			last = e
		}
	}
	for _, m := range line {
		face, before := v.Moved(m), node{Position: s.tree.At(&v)}
		v.Do(m)
		if after := (node{Position: s.tree.At(&v)}); m.From().IsPile() && s.head(&before, int(m.From())) != s.head(&after, int(m.From())) {
			then(face, s.head(&before, int(m.From())).leaves)
		}
		if m.To() == engine.Foundation {
			then(face, s.homes[face][before.Home().Count(face)])
		}
	}
	rng, events := rand.New(rand.NewPCG(uint64(len(line)), 0)), s.Events()
	for i := 0; i < lemmas && !v.RunMoves() && s.Events()+engine.King <= sat.MaxEvents; i++ {
		k, e := s.kinds[rng.IntN(len(s.kinds))], sat.Event(1+rng.IntN(events-1))
		top := k.parents
		for top != nil && top.parents != nil && rng.IntN(2) == 0 {
			top = top.parents
		}
		if top != nil && !slices.Contains(k.homes, e) { // no kind is frozen as one of it goes home
			s.forbid(breach{k, top, e})
		}
	}
	return s.Solve(1<<30, sat.True) == sat.Satisfied
}

func TestVerdictsAreThoseOfPlainSearch(t *testing.T) {
	met := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		rules := smallgame.Rules(t)
		if rules.Fill = engine.FillNone; rapid.Bool().Draw(t, "chains") {
			rules.Build, rules.RunMoves = engine.AnySuit, false
		}
		state := smallgame.Position(t, rules, rapid.IntRange(14, 28).Draw(t, "cards"))
		won, decided := smallgame.Exhaust(state, 3000)
		if state.Reveal(); !decided || state.Won() {
			return
		}
		got, line := decide(t, searchOf(&state.View), 200_000)
		if got == 'W' && (!won || !admits(state.View, line, 60)) || got == 'L' && won {
			t.Fatalf("got %c with the line %v, and plain search says %v:\n%v", got, line, won, state.View)
		}
		met[string([]byte{got, '0' + byte(rules.Decks)})]++
	})
	if t.Log(met); min(met["W1"], met["W2"], met["L1"], met["L2"]) < 20 || met["?1"]+met["?2"] > met["W2"]/10 {
		t.Errorf("too few of one verdict, or too many undecided, by decks: %v", met)
	}
}

// Small games seldom freeze. The mined deals are won narrowly, so a condition that claims too much should trip on them.
func TestEveryConditionHoldsOnAMinedLine(t *testing.T) {
	tried := 0
	for r, err := range gamefile.ReadFile("../../engine/deals/testdata/mined.jsonl") {
		if tried++; err != nil || tried > 2**crossChecked {
			break
		}
		if _, err = r.Replay(func(played int, s *engine.State) error {
			if played != tried%8*20 {
				return nil
			}
			if got, _ := decide(t, searchOf(&s.View), 1_000_000); got == 'L' || !admits(s.View, r.Moves[played:], 150) {
				t.Errorf("%s is refuted after %d moves", r.ID, played)
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	if tried < 20 {
		t.Errorf("only %d lines were read", tried)
	}
}

// The file has the verdicts of another solver, which shares no proof with this package: see results/checks.md.
func TestVerdictsAgreeWithTheOtherProofs(t *testing.T) {
	file, err := os.ReadFile("testdata/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for row := range strings.Lines(string(file)) {
		fields := strings.Fields(row)
		game, _ := engine.Load(fields[0])
		source, _ := deals.Open(game, fields[1], deals.Validation, 35)
		met, byLemmas := map[string]int{}, 0
		for i, theirs := range []byte(fields[2][:*crossChecked]) {
			state, _ := source.Deal(i)
			state.Reveal()
			s := searchOf(&state.View)
			ours, _ := decide(t, s, 20_000_000)
			if met[string([]byte{theirs, ours})]++; ours == 'L' && len(s.moments) > 0 {
				byLemmas++
			}
		}
		t.Log(fields[0], "theirs and ours:", met, "lost only with lemmas:", byLemmas)
		if met["WL"]+met["LW"] > 0 || met["L?"] > *crossChecked/100 || met["WW"] == 0 || met["LL"] == 0 {
			t.Errorf("%s, by their verdict and ours: %v", fields[0], met)
		}
	}
}
