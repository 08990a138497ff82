package deals

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
)

func ownGame(t testing.TB, rules engine.Rules) *engine.Game {
	t.Helper()
	rules.Name = "own"
	game, err := engine.NewGame(rules)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func piles(n, cards int) []int { return slices.Repeat([]int{cards}, n) }

// packOf returns the pack that s was dealt from.
func packOf(s *engine.State) []engine.Card {
	l := s.Layout()
	return slices.Concat(append(l.Tableau, l.Stock)...)
}

// These digests define the screened deals. If one fails, restore what package dig
// decides; do not update the digest.
func TestTheScreenNeverChanges(t *testing.T) {
	const shuffles, dealt = 3000, 30
	for i, c := range []struct {
		game            *engine.Game
		passed          int
		verdicts, deals string
	}{
		{mustLoad(t, "thirty-nine-steps"), 264, "0994842d64eab84d", "f25f1dded4dce165"},
		{mustLoad(t, "thirty-nine-steps-stock"), 2774, "5ac78a464844efc5", "baf7c95b292ea042"},
		{mustLoad(t, "thirty-nine-steps-mini"), 778, "ebebcc20a89f8005", "9f27dca872ed1258"},
		{mustLoad(t, "thirty-nine-steps-classic"), 3000, "4feb334bc7b6eabd", "f00f4034ed11747b"},
		{mustLoad(t, "thieves-of-egypt"), 3000, "4feb334bc7b6eabd", "cf8156a1bcc435e4"},
		{ownGame(t, engine.Rules{Decks: 2, Piles: piles(10, 4), Build: engine.SameSuit, Fill: engine.FillAny}), 2960, "39040541bc5a9cc2", "c13756762fb37693"},
		{ownGame(t, engine.Rules{Decks: 1, Piles: piles(6, 5), Build: engine.AlternateColours, Fill: engine.FillKing, RunMoves: true, Redeals: 2}), 2686, "4538a89514ff7639", "fd55b35a1fc5a1ef"},
		{ownGame(t, engine.Rules{Decks: 2, Suits: []string{"hearts", "spades"}, Piles: piles(7, 6), Build: engine.SameSuit, Fill: engine.FillKing, Redeals: 1}), 1798, "6fe9ceccb14de861", "106b833a3c97a4d1"},
	} {
		screen, source := newScreen(c.game), shuffled{stream{c.game, "shuffled", Validation, 0}}
		verdicts, passed := sha256.New(), 0
		for index := range shuffles {
			s := mustDeal(t, source, index)
			passes := screen.passes(packOf(&s))
			if fmt.Fprint(verdicts, passes); passes {
				passed++
			}
			// The deadlock test may come to prove more lost than the screen, but never less.
			if s.Reveal(); !passes && !deadlock.Dead(&s.View) {
				t.Fatalf("game %d: %s is screened out, but not proved lost", i, source.ID(index))
			}
		}
		if got := fmt.Sprintf("%.8x", verdicts.Sum(nil)); passed != c.passed || got != c.verdicts {
			t.Errorf("game %d: %d pass, with digest %s; want %d with %s", i, passed, got, c.passed, c.verdicts)
		}

		screened, err := Open(c.game, "screened", Validation, 0)
		if err != nil {
			t.Fatal(err)
		}
		hashes := sha256.New()
		for index := range dealt {
			s := mustDeal(t, screened, index*(math.MaxInt32/dealt))
			if fmt.Fprint(hashes, s.DealHash()); !screen.passes(packOf(&s)) || s.Hidden() != c.game.StockSize() {
				t.Errorf("game %d: a screened deal fails the screen, or shows its stock", i)
			}
		}
		if got := fmt.Sprintf("%.8x", hashes.Sum(nil)); got != c.deals {
			t.Errorf("game %d: the deals have digest %s, want %s", i, got, c.deals)
		}
	}
}

// The place of the King decides much of whether a deal passes, so a bias would show there.
func TestScreenedDealsAreDistributedAsTheShufflesThatPass(t *testing.T) {
	const n = 6000
	game := ownGame(t, engine.Rules{Decks: 1, Suits: []string{"spades"}, Piles: []int{3, 3, 3, 4}, Build: engine.AnySuit, Fill: engine.FillNone})
	screened, err := Open(game, "screened", Train, 1)
	if err != nil {
		t.Fatal(err)
	}
	screen, plain := newScreen(game), shuffled{stream{game, "shuffled", Train, 1}}
	var got, want [engine.King]float64
	king := engine.NewCard(engine.King, engine.Spades)
	for index, passed := 0, 0; passed < n; index++ {
		if s := mustDeal(t, plain, index); screen.passes(packOf(&s)) {
			want[slices.Index(packOf(&s), king)]++
			s = mustDeal(t, screened, passed)
			got[slices.Index(packOf(&s), king)]++
			passed++
		}
	}
	for at := range got {
		if math.Abs(got[at]-want[at]) > 4*math.Sqrt(got[at]+want[at]) {
			t.Errorf("the King is card %d in %v screened deals, and in %v shuffles that pass", at, got[at], want[at])
		}
	}
}

func TestHopelessRulesAreRefusedForEverySplitAndSeed(t *testing.T) {
	game := ownGame(t, engine.Rules{Decks: 2, Piles: piles(8, 13), Build: engine.SameSuit, Fill: engine.FillNone})
	for seed, split := range []Split{Train, Validation} {
		_, err := Open(game, "screened", split, uint64(seed))
		if want := "0 of 10000 shuffles pass the deadlock test, and at least 10 must"; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Tables print this share, so it is as fixed as the deals are.
func TestScreenSampleNeverChanges(t *testing.T) {
	if passed, shuffles := ScreenSample(mustLoad(t, "thirty-nine-steps")); passed != 8688 || shuffles != 100_000 {
		t.Errorf("%d of %d pass", passed, shuffles)
	}
}
