package env_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// puzzle returns a position that no deal need lead to: some cards are home, and the rest lie anywhere that has room.
func puzzle(g *engine.Game, rng *rand.Rand) engine.Position {
	p := engine.Position{Tableau: make([][]engine.Card, g.NumPiles()), RedealsLeft: rng.IntN(g.Rules().Redeals + 1)}
	var rest []engine.Card
	for _, ace := range g.Pack(nil) {
		if ace.Rank() == engine.Ace {
			suit, home := slices.Collect(ace.Suit().UpTo(engine.King).All()), rng.IntN(engine.King)
			p.Foundations, rest = append(p.Foundations, suit[:home]), append(rest, suit[home:]...)
		}
	}
	rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	for len(rest) > 0 {
		switch i := rng.IntN(g.NumPiles() + 4); {
		case i < g.NumPiles() && len(p.Tableau[i]) < g.Dealt(i):
			p.Tableau[i] = append(p.Tableau[i], rest[0])
		case i < g.NumPiles() || len(p.Waste)+len(p.Unseen) == g.StockSize():
			continue
		case i == g.NumPiles():
			p.Waste = append(p.Waste, rest[0])
		default:
			p.Unseen = append(p.Unseen, rest[0])
		}
		rest = rest[1:]
	}
	return p
}

func TestAnEpisodeFromAnyPosition(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		rng := newRand(36)
		for n := range 24 {
			c := env.Config{Game: g, MaxSteps: 60, Thoughtful: n%3 == 2, Actions: []env.Actions{env.ActionsOrdinary, env.ActionsMacro}[n%2]}
			e, p := must(env.New(c)), puzzle(g, rng)
			start := must(g.View(p))
			if v := must(e.ResetPosition(p)); !c.Thoughtful && *v != start || e.Info().Cards != start.Home() {
				t.Fatalf("began at\n%v%+v, not at\n%v", v, e.Info(), start)
			}
			for e.Info().End == env.Playing {
				for _, o := range []env.Observation{"dense", "cards", "buried", "features", "sparse"} {
					e.Observe(o.Space(g).New(1), 0)
				}
				actions := e.Actions(nil)
				must(e.Step(actions[rng.IntN(len(actions))]))
			}
			if want := float64(e.Info().Cards-start.Home()) / float64(g.NumCards()); math.Abs(e.Info().Return-want) > 1e-9 {
				t.Errorf("the return is %v, want %v", e.Info().Return, want)
			}
			for _, saved := range []*env.Env{e, must(e.Resample(1))} {
				twin := must(env.New(c))
				check(t, twin.UnmarshalBinary(must(saved.MarshalBinary())))
				if *twin.View() != *e.View() || twin.Info() != e.Info() || must(twin.Deal()) != must(saved.Deal()) {
					t.Fatalf("restored as\n%v, not\n%v", twin.View(), e.View())
				}
			}
		}
	})
}

func TestTheSeedOrdersAPositionsUnseenCards(t *testing.T) {
	e := must(env.New(env.Config{Game: load(thieves)}))
	p := must(e.ResetSeed(9)).Position()
	orders := func(seed uint64) (states [2]engine.State) {
		must(e.ResetSeed(seed))
		for i := range states {
			must(e.ResetPosition(p))
			states[i] = must(e.Deal())
		}
		return states
	}
	first, other := orders(1), orders(2)
	slices.Reverse(p.Unseen)
	if again := orders(1); first != again || first[0] == first[1] || first[0] == other[0] {
		t.Error("the order must follow from the seed alone, and be new at each reset")
	}
	before := *e.View()
	p.Unseen[0] = engine.NoCard
	if _, err := e.ResetPosition(p); err == nil || *e.View() != before {
		t.Errorf("a wrong position gave %v, or changed the environment", err)
	}
}
