// Package smallgame gives tests positions of any rules that are small enough to
// exhaust, and a search that prunes nothing to exhaust them with.
package smallgame

import (
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
)

// Seed makes a package's property tests repeat, with so many cases each. Call it from
// TestMain; the flags -rapid.seed=0 and -rapid.checks then give fresh and more cases.
func Seed(checks int) {
	// Tests ask for enough cases of each kind, so they need all of them. Under -short, rapid runs a fifth.
	if flag.Parse(); testing.Short() {
		checks *= 5
	}
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", strconv.Itoa(checks))); err != nil {
		panic(err)
	}
	flag.Parse() // again, so that the command line has the last word
}

// Revealed draws a position with at most so many cards left, all of them known. Half have
// the rules of Thirty Nine Steps, under which cards freeze.
func Revealed(t *rapid.T, cards int) engine.State {
	rules := Rules(t)
	if rapid.Bool().Draw(t, "chains") {
		rules.Build, rules.RunMoves, rules.Fill = engine.AnySuit, false, engine.FillNone
	}
	s := Position(t, rules, cards)
	s.Reveal()
	return s
}

// Rules draws rules, all but their piles.
func Rules(t *rapid.T) engine.Rules {
	suits := rapid.Permutation([]string{"clubs", "diamonds", "hearts", "spades"}).Draw(t, "suits")
	return engine.Rules{
		Name:     "small",
		Decks:    rapid.IntRange(1, 2).Draw(t, "decks"),
		Suits:    suits[:rapid.IntRange(1, 4).Draw(t, "number of suits")],
		Build:    rapid.SampledFrom([]engine.Build{engine.AnySuit, engine.AlternateColours, engine.SameSuit}).Draw(t, "build"),
		RunMoves: rapid.Bool().Draw(t, "run moves"),
		Fill:     rapid.SampledFrom([]engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny}).Draw(t, "fill"),
		Redeals:  rapid.IntRange(0, 1).Draw(t, "redeals"),
	}
}

// Position draws piles for the rules, and a position with at most so many cards
// left to play, a few random moves into the game.
func Position(t *rapid.T, rules engine.Rules, cards int) engine.State {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	rules.Piles = []int{0}
	pack := must(engine.NewGame(rules)).Pack(nil)

	// The foundations grow at uneven rates, by way of the top of the stock.
	var home []engine.Card
	next := slices.DeleteFunc(slices.Clone(pack), func(c engine.Card) bool { return c.Rank() != engine.Ace })
	for len(pack) > cards {
		i := min(rng.IntN(len(next)), rng.IntN(len(next)))
		at := slices.Index(pack, next[i])
		home, pack = append(home, next[i]), slices.Delete(pack, at, at+1)
		if next[i]++; next[i].Rank() > engine.King {
			next = slices.Delete(next, i, i+1)
		}
	}

	// Kings mostly sink, or nearly every position would be a deadlock.
	rng.Shuffle(len(pack), func(i, j int) { pack[i], pack[j] = pack[j], pack[i] })
	piles := make([][]engine.Card, 3+rng.IntN(5))
	stock := rng.IntN(2) * rng.IntN(len(pack)/3)
	for _, c := range pack[stock:] {
		i, at := rng.IntN(len(piles)), 0
		for len(piles[i]) == engine.MaxDealt {
			i = rng.IntN(len(piles))
		}
		if c.Rank() < engine.King || rng.IntN(4) == 0 {
			at = len(piles[i])
		}
		piles[i] = slices.Insert(piles[i], at, c)
	}
	rules.Piles = nil
	for _, pile := range piles {
		rules.Piles = append(rules.Piles, len(pile))
	}
	s := must(must(engine.NewGame(rules)).Start(engine.Layout{
		Tableau: piles, Stock: slices.Concat(home, pack[:stock]), RedealsLeft: rules.Redeals,
	}))
	for range home {
		s.Do(engine.Draw)
		s.Do(engine.NewMove(engine.Waste, engine.Foundation, 1))
	}
	for range rng.IntN(6) {
		if moves := s.Moves(nil); len(moves) > 0 {
			s.Do(moves[rng.IntN(len(moves))])
		}
	}
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Exhaust plays every legal move from every position that s leads to. It reports
// whether one is won, and whether it could tell within limit positions.
func Exhaust(s engine.State, limit int) (won, decided bool) {
	s.Reveal()
	seen, open := map[uint64]bool{s.Hash(): true}, []engine.View{s.View}
	var moves []engine.Move
	for len(open) > 0 {
		v := open[len(open)-1]
		if open = open[:len(open)-1]; v.Won() || len(seen) > limit {
			return v.Won(), v.Won()
		}
		// Trying foundations first finds most wins sooner.
		moves = v.Moves(moves[:0])
		for _, home := range []bool{false, true} {
			for _, m := range moves {
				if (m.To() == engine.Foundation) != home {
					continue
				}
				next := v
				if next.Do(m); !seen[next.Hash()] {
					seen[next.Hash()], open = true, append(open, next)
				}
			}
		}
	}
	return false, true
}
