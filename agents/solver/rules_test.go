package solver

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

var publishedDeals = flag.Int("deals", 12, "shuffles of each game to set beside its published winnability")

func oneDeck(t *testing.T, piles []int, build engine.Build, runMoves bool, fill engine.Fill) *engine.Game {
	t.Helper()
	game, err := engine.NewGame(engine.Rules{
		Name: "own", Decks: 1, Suits: []string{"clubs", "diamonds", "hearts", "spades"}, Piles: piles, Build: build, RunMoves: runMoves, Fill: fill,
	})
	if err != nil {
		t.Fatal(err)
	}
	return game
}

var eightPiles = []int{7, 7, 7, 7, 6, 6, 6, 6}

// The figures are those of Blake and Gent, JAIR 85 (2026), tables 1 and 2. With -v this prints the table of results/checks.md.
func TestWinnabilityIsAsPublished(t *testing.T) {
	even := func(piles, cards int) []int { return slices.Repeat([]int{cards}, piles) }
	for _, c := range []struct {
		name    string
		percent float64
		game    *engine.Game
	}{
		{"Alpha Star", 47.794, oneDeck(t, even(12, 4), engine.SameSuit, true, engine.FillAny)},
		{"American Canister", 5.606, oneDeck(t, eightPiles, engine.AlternateColours, true, engine.FillAny)},
		{"Beleaguered Castle", 68.170, oneDeck(t, even(8, 6), engine.AnySuit, false, engine.FillAny)},
		{"British Canister", 0.000129, oneDeck(t, eightPiles, engine.AlternateColours, false, engine.FillKing)},
		{"Delta Star", 34.413, oneDeck(t, even(12, 4), engine.SameSuit, false, engine.FillAny)},
		{"FreeCell with no cells", 0.2137, oneDeck(t, eightPiles, engine.AlternateColours, false, engine.FillAny)},
		{"Somerset", 53.725, oneDeck(t, []int{1, 2, 3, 4, 5, 6, 7, 8, 8, 8}, engine.AlternateColours, false, engine.FillAny)},
		{"Spanish Patience", 99.863, oneDeck(t, even(13, 4), engine.AnySuit, false, engine.FillAny)},
		{"Streets and Alleys", 51.187, oneDeck(t, eightPiles, engine.AnySuit, false, engine.FillAny)},
		{"Thirty Six", 94.674, oneDeck(t, even(6, 6), engine.AnySuit, true, engine.FillAny)},
	} {
		rng, n, met := rand.New(rand.NewPCG(1, 0)), *publishedDeals, map[Verdict]int{}
		for range n {
			pack := c.game.Pack(nil)
			rng.Shuffle(len(pack), func(i, j int) { pack[i], pack[j] = pack[j], pack[i] })
			if s, _ := c.game.Deal(pack); s.StockLen() == 4 { // Aces that start at home are a stock of their own
				pack = append(slices.DeleteFunc(pack, engine.Aces.Has), slices.Collect(engine.Aces.All())...)
			}
			s, err := c.game.Deal(pack)
			if err != nil {
				t.Fatal(err)
			}
			met[Solve(context.Background(), s, Options{}).Verdict]++
		}
		row := fmt.Sprintf("| %s | %g%% | %d | %d | %d |", c.name, c.percent, met[Winnable], met[Unwinnable], met[Unknown])
		mean := float64(n) * c.percent / 100
		margin := 1 + 3*math.Sqrt(mean*(1-c.percent/100))
		if t.Log(row); float64(met[Winnable]) > mean+margin || float64(n-met[Unwinnable]) < mean-margin || met[Unknown] > 1+n/20 {
			t.Errorf("%s is too far from what is published, or too often unknown", c.name)
		}
	}
}

// The beam runs out of positions in these, and in one fixed order the exact search takes millions of nodes.
func TestWinsThatTheBeamLacksAreFound(t *testing.T) {
	source, _ := deals.Open(oneDeck(t, eightPiles, engine.AnySuit, false, engine.FillAny), "shuffled", deals.Test, 0)
	for _, index := range []int{0, 183} {
		s, _ := source.Deal(index)
		if r := Solve(context.Background(), s, Options{}); !wins(s.View, r.Line) {
			t.Errorf("deal %d is %s after %d nodes", index, r.Verdict, r.Nodes)
		}
	}
}

// Here the deadlock test plays up to 256 times in a position, each time through ten passes.
func TestLongDeadlockTestsAreCounted(t *testing.T) {
	game, _ := engine.NewGame(engine.Rules{
		Name: "own", Decks: 2, Suits: []string{"hearts", "diamonds"}, Piles: []int{1, 1, 1, 2, 4, 1, 1, 1, 3, 2, 4, 4, 1},
		Build: engine.AlternateColours, Fill: engine.FillNone, Redeals: 9,
	})
	source, _ := deals.Open(game, "shuffled", deals.Validation, 0)
	s, _ := source.Deal(4)
	s.Reveal()
	judge, b := &value.Judge{Net: value.Nearest(&s.View)}, &budget{total: 3000, halt: func() bool { return false }}
	if decide(judge, &s.View, b, Options{Memory: DefaultMemory}); judge.Extra < judge.Calls || judge.Extra > b.total+256 {
		t.Errorf("%d plays and %d valuations in %d nodes", judge.Extra, judge.Calls, b.total)
	}
}
