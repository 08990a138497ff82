package env_test

import (
	"slices"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

// twins returns two deals whose stocks agree in just their first few cards.
func twins(g *engine.Game, same int) (a, b engine.Layout) {
	deal := must(must(deals.Open(g, "shuffled", deals.Train, 0)).Deal(same))
	a, b = deal.Layout(), deal.Layout()
	for rng, rest := newRand(0), b.Stock[same:]; rest[0] == a.Stock[same]; {
		rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	}
	return a, b
}

var gamesWithStock = []string{thieves, "thirty-nine-steps-stock", "thirty-nine-steps-classic"}

func TestUnseenOrderDoesNotLeak(t *testing.T) {
	for _, name := range gamesWithStock {
		for _, same := range []int{0, 7, 30} {
			c, rng := env.Config{Game: load(name)}, newRand(3)
			a, b := must(env.New(c)), must(env.New(c))
			dealA, dealB := twins(c.Game, same)
			va, vb := must(a.ResetTo(dealA)), must(b.ResetTo(dealB))
			for c.Game.StockSize()-va.Hidden() <= same {
				if !look(a).equal(look(b)) || va.Hash() != vb.Hash() || va.Sample(newRand(1)) != vb.Sample(newRand(1)) {
					t.Fatalf("%s: the order shows after %d steps", name, a.Info().Steps)
				}
				action := pick(a, rng)
				must(a.Step(action))
				must(b.Step(action))
			}
			if slices.Equal(look(a).Dense, look(b).Dense) || a.Render() == b.Render() || va.Hash() == vb.Hash() {
				t.Errorf("%s: the differing card does not show once it is turned", name)
			}
		}
	}
}

func TestUnseenOrderDoesNotSwayAgents(t *testing.T) {
	const same = 2
	g := load(thieves)
	dealA, dealB := twins(g, same)
	for _, name := range agents.Names() {
		factory, err := agents.Open(g, name)
		if err != nil {
			t.Error(err)
			continue
		}
		movesOn := func(deal engine.Layout) (moves []engine.Move) {
			e, agent := agents.Episode{State: must(g.Start(deal)), StepsLeft: env.DefaultMaxSteps}, factory.New()
			agent.Reset(1)
			for g.StockSize()-e.State.Hidden() <= same {
				m := agent.Act(e.Turn(new(agents.Turn)))
				check(t, e.Apply(m))
				moves = append(moves, m)
			}
			return moves
		}
		if a, b := movesOn(dealA), movesOn(dealB); !slices.Equal(a, b) {
			t.Errorf("%s plays %v on one deal and %v on the other", name, a, b)
		}
	}
}
