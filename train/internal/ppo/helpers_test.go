package ppo

import (
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/train/learn"
)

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

func setupOf(game, source string) learn.Setup {
	g := must(engine.Load(game))
	return learn.Setup{Game: g, Deals: must(deals.Open(g, source, deals.Train, 0)), Workers: 1, MaxSteps: env.DefaultMaxSteps}
}

func thieves() learn.Setup { return setupOf("thieves-of-egypt", "shuffled") }

// small returns settings under which a round takes milliseconds.
func small() Config {
	c := Defaults()
	c.Hidden, c.Envs, c.Horizon, c.Minibatch = 8, 8, 10, 70
	return c
}

func start(setup learn.Setup, c Config) *learner { return must(New(setup, c)).(*learner) }

// train runs so many rounds of a budget of as many, and returns the last one's stats.
func train(l learn.Learner, rounds int) (stats learn.Stats) {
	for i := range rounds {
		stats = must(l.Round(float64(i) / float64(rounds)))
	}
	return stats
}

// total is the loss whose derivatives [learner.loss] gives.
func (c *Config) total(t terms) float64 {
	return t.policy + c.ValueWeight*t.value - c.Entropy*t.entropy
}

// benchmarkRounds times whole rounds on Thieves of Egypt with the default settings.
func benchmarkRounds(b *testing.B, backend string, workers int) {
	setup, c := thieves(), Defaults()
	setup.Workers, c.Backend, c.Device = workers, backend, "cpu"
	l := start(setup, c)
	train(l, 1)
	for b.Loop() {
		train(l, 1)
	}
	b.ReportMetric(float64(b.N*c.Envs*c.Horizon)/b.Elapsed().Seconds(), "samples/s")
}
