package env_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// The kernels' work depends on the number of piles and the lengths of the sections, and they check no bounds.

// anyRules visits positions of random play under every way to build, fill and move, on each number of piles.
func anyRules(t *testing.T, mask env.Mask, visit func(e *env.Env) (fault string)) {
	rng := newRand(3)
	for piles := 1; piles <= engine.MaxPiles; piles++ {
		for _, build := range []engine.Build{engine.AlternateColours, engine.AnySuit, engine.SameSuit} {
			for i, fill := range slices.Repeat([]engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny}, 2) {
				rules := randomCards(rng, piles)
				rules.Build, rules.Fill, rules.RunMoves = build, fill, i < 3
				e := started(env.Config{Game: must(engine.NewGame(rules)), Mask: mask, MaxSteps: 150}, 5)
				walk(e, 300, func() {
					if fault := visit(e); fault != "" {
						t.Fatalf("%+v: %s in\n%s", rules, fault, e.Render())
					}
				})
			}
		}
	}
}

func randomCards(rng *rand.Rand, piles int) engine.Rules {
	r := engine.Rules{
		Name: "any", Decks: 1 + rng.IntN(2), Suits: []string{"hearts", "spades", "clubs", "diamonds"}[:1+rng.IntN(4)], Redeals: rng.IntN(3),
	}
	left, most := r.Decks*len(r.Suits)*engine.King, []int{1, 3, engine.MaxDealt}[rng.IntN(3)]
	for range piles {
		n := min(left, rng.IntN(most+1))
		r.Piles, left = append(r.Piles, n), left-n
	}
	return r
}

// guarded returns what write puts in n values, or nil if it touches those beyond.
func guarded[T comparable](n int, guard T, write func([]T)) []T {
	all := slices.Repeat([]T{guard}, n+64)
	if write(all); slices.ContainsFunc(all[n:], func(x T) bool { return x != guard }) {
		return nil
	}
	return all[:n]
}

func TestMasksListTheirMovesForAnyRules(t *testing.T) {
	for _, mask := range []env.Mask{env.MaskLegal, env.MaskUseful} {
		anyRules(t, mask, func(e *env.Env) string {
			moves, want := e.View().Moves(nil), make([]bool, e.ActionSpace().Len())
			if mask == env.MaskUseful {
				history := must(e.History())
				moves = history.Useful(nil, e.View())
			}
			e.ActionSpace().Mask(want, e.View(), moves)
			want[env.ActionConcede] = len(moves) == 0
			if e.Info().End == env.Playing && !slices.Equal(guarded(len(want), true, e.Mask), want) {
				return "the mask " + string(mask) + " is not that of its moves"
			}
			return ""
		})
	}
}

func TestCardsHoldTheViewForAnyRules(t *testing.T) {
	rng := newRand(4)
	anyRules(t, env.MaskUseful, func(e *env.Env) string {
		if rng.IntN(8) > 0 {
			return ""
		}
		if v, err := e.CardsSpace().Decode(guarded(e.CardsSpace().Len(), 0xff, e.Cards)); err != nil || v != *e.View() {
			return "the cards are not the view's"
		}
		return ""
	})
}

// An environment reads again only what the moves since its last tensor have changed.
func TestDenseIsTheViewsAfterAnyNumberOfMoves(t *testing.T) {
	rng := newRand(5)
	anyRules(t, env.MaskUseful, func(e *env.Env) string {
		if rng.IntN(4) > 0 {
			return ""
		}
		want := make([]float32, e.DenseSpace().Len())
		if env.Dense(want, e.View()); !slices.Equal(guarded(len(want), -1, e.Dense), want) {
			return "the tensor is not the view's"
		}
		return ""
	})
}
