package env_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

const thieves = "thieves-of-egypt"

// must unwraps a result whose error is not what the test is about.
func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(name string) *engine.Game { return must(engine.Load(name)) }

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// eachGame runs test on the built-in games, on rules at the engine's limits that
// need the layered action space, and on each way to build runs.
func eachGame(t *testing.T, test func(*testing.T, *engine.Game)) {
	games := []*engine.Game{must(engine.NewGame(engine.Rules{
		Name: "layered", Decks: 2, Piles: append([]int{engine.MaxDealt, 0}, slices.Repeat([]int{2}, engine.MaxPiles-2)...),
		Build: engine.AnySuit, RunMoves: true, Fill: engine.FillAny, Redeals: 2,
	}))}
	for _, build := range []engine.Build{engine.AlternateColours, engine.AnySuit, engine.SameSuit} {
		games = append(games, must(engine.NewGame(engine.Rules{
			Name: string(build), Decks: 2, Suits: []string{"spades", "diamonds"}, Piles: []int{1, 2, 3, 4, 5, 6},
			Build: build, RunMoves: true, Fill: engine.FillKing,
		})))
	}
	for _, name := range engine.Games() {
		games = append(games, load(name))
	}
	for _, g := range games {
		t.Run(g.Name(), func(t *testing.T) { test(t, g) })
	}
}

func started(c env.Config, seed uint64) *env.Env {
	e := must(env.New(c))
	must(e.ResetSeed(seed))
	return e
}

// pick chooses among the actions on offer, and draws last so that games get far.
func pick(e *env.Env, rng *rand.Rand) int {
	actions := e.Actions(nil)
	if len(actions) > 1 && actions[0] <= env.ActionRedeal && rng.IntN(8) > 0 {
		actions = actions[1:]
	}
	return actions[rng.IntN(len(actions))]
}

// walk visits so many positions of random play, over as many episodes as it takes.
func walk(e *env.Env, steps int, visit func()) {
	rng := newRand(1)
	for range steps {
		visit()
		if e.Info().End != env.Playing {
			must(e.Reset())
		} else {
			must(e.Step(pick(e, rng)))
		}
	}
}

// A sight is all that an environment shows.
type sight struct {
	View        engine.View
	Dense       []float32
	Cards       []uint8
	Features    []uint16
	Mask, Legal []bool
	Text        string
	Info        env.Info
}

func look(e *env.Env) sight {
	n := e.ActionSpace().Len()
	s := sight{
		*e.View(), make([]float32, e.DenseSpace().Len()), make([]uint8, e.CardsSpace().Len()),
		e.Features(nil), make([]bool, n), make([]bool, n), e.Render(), e.Info(),
	}
	e.Dense(s.Dense)
	e.Cards(s.Cards)
	e.Mask(s.Mask)
	e.LegalMask(s.Legal)
	return s
}

func (s sight) equal(o sight) bool {
	return s.View == o.View && s.Text == o.Text && s.Info == o.Info && slices.Equal(s.Features, o.Features) &&
		slices.Equal(s.Dense, o.Dense) && slices.Equal(s.Cards, o.Cards) && slices.Equal(s.Mask, o.Mask) && slices.Equal(s.Legal, o.Legal)
}

// playAlike gives both environments the same random actions and resets.
func playAlike(t *testing.T, a, b *env.Env, steps int) {
	t.Helper()
	rng := newRand(2)
	for step := range steps {
		if !look(a).equal(look(b)) {
			t.Fatalf("after %d steps, %+v\n%s differs from %+v\n%s", step, a.Info(), a.Render(), b.Info(), b.Render())
		}
		if a.Info().End != env.Playing {
			must(a.Reset())
			must(b.Reset())
			continue
		}
		action := pick(a, rng)
		must(a.Step(action))
		must(b.Step(action))
	}
}
