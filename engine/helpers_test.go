package engine_test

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
)

const (
	thieves = "thieves-of-egypt"
	steps   = "thirty-nine-steps"
	stock   = "thirty-nine-steps-stock"
	mini    = "thirty-nine-steps-mini"
	classic = "thirty-nine-steps-classic"
)

// TestMain seeds the property tests; -rapid.seed=0 draws a fresh seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A failer is a test, a benchmark or a property test.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// must unwraps a result that only a broken test could fail to get.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func cards(text string) []engine.Card {
	var list []engine.Card
	for word := range strings.FieldsSeq(text) {
		list = append(list, must(engine.ParseCard(word)))
	}
	return list
}

// shuffle returns one of the game's fixed shuffles.
func shuffle(g *engine.Game, index int) engine.State {
	return must(must(deals.Open(g, "shuffled", deals.Validation, 0)).Deal(index))
}

// looseDeal returns a deal that is anything from a shuffle to nearly sorted with
// the low cards first to hand, so that random play also meets wins and empty piles.
func looseDeal(g *engine.Game, rng *rand.Rand) engine.State {
	type keyed struct {
		card engine.Card
		key  int
	}
	var pack []keyed
	noise := []int{1, 4, 16, 1000}[rng.IntN(4)]
	for _, c := range g.Pack(nil) {
		pack = append(pack, keyed{c, c.Rank() + rng.IntN(noise)})
	}
	rng.Shuffle(len(pack), func(i, j int) { pack[i], pack[j] = pack[j], pack[i] })
	slices.SortStableFunc(pack, func(a, b keyed) int { return a.key - b.key })

	l := engine.Layout{Tableau: make([][]engine.Card, g.NumPiles()), RedealsLeft: g.Rules().Redeals}
	for _, k := range pack[:g.StockSize()] {
		l.Stock = append(l.Stock, k.card)
	}
	pack = pack[g.StockSize():]
	for depth := range engine.MaxDealt {
		for i := range l.Tableau {
			if depth < g.Dealt(i) {
				l.Tableau[i] = slices.Insert(l.Tableau[i], 0, pack[0].card)
				pack = pack[1:]
			}
		}
	}
	return must(g.Start(l))
}

// pick draws one of moves, leaning to the foundations so that games get on.
func pick(moves []engine.Move, rng *rand.Rand) engine.Move {
	return pickLeaning(moves, 0.3, rng)
}

// pickLeaning draws one of moves, but takes a card home with the given chance.
func pickLeaning(moves []engine.Move, chance float64, rng *rand.Rand) engine.Move {
	home := slices.IndexFunc(moves, func(m engine.Move) bool { return m.To() == engine.Foundation })
	if home >= 0 && rng.Float64() < chance {
		return moves[home]
	}
	return moves[rng.IntN(len(moves))]
}

// wander plays up to n random moves.
func wander(s *engine.State, n int, rng *rand.Rand) {
	for ; n > 0 && s.CanMove(); n-- {
		s.Do(pick(s.Moves(nil), rng))
	}
}

// anyGame generates games from the whole range that the rules allow.
var anyGame = rapid.Custom(func(t *rapid.T) *engine.Game {
	r := engine.Rules{
		Name:     "generated",
		Decks:    rapid.IntRange(1, engine.MaxDecks).Draw(t, "decks"),
		Suits:    rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"clubs", "diamonds", "hearts", "spades"}), 1, 4, rapid.ID).Draw(t, "suits"),
		Piles:    rapid.SliceOfN(rapid.IntRange(0, engine.MaxDealt), 1, engine.MaxPiles).Draw(t, "piles"),
		Build:    rapid.SampledFrom([]engine.Build{engine.AlternateColours, engine.AnySuit, engine.SameSuit}).Draw(t, "build"),
		RunMoves: rapid.Bool().Draw(t, "run_moves"),
		Fill:     rapid.SampledFrom([]engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny}).Draw(t, "fill"),
		Redeals:  rapid.IntRange(0, engine.MaxRedeals).Draw(t, "redeals"),
	}
	left := r.Decks * len(r.Suits) * engine.King
	for i := range r.Piles {
		r.Piles[i] = min(r.Piles[i], left)
		left -= r.Piles[i]
	}
	return must(engine.NewGame(r))
})

// texts returns the moves as sorted text.
func texts(moves []engine.Move) []string {
	var list []string
	for _, m := range moves {
		list = append(list, m.String())
	}
	slices.Sort(list)
	return list
}
