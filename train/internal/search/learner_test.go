package search

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/train/internal/selfplay"
	"github.com/patience/patience/train/learn"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newLearner(game, source string, seed uint64, config Config) *learner {
	g := must(engine.Load(game))
	setup := learn.Setup{Game: g, Deals: must(deals.Open(g, source, deals.Train, seed)), Seed: seed, Workers: 2, MaxSteps: 1000}
	return must(New(setup, config)).(*learner)
}

// short uses every part of the learner in a round of a game or two.
func short() Config {
	c := Defaults()
	c.Doubt = 0.5
	c.RoundSteps, c.Reveal, c.Widen, c.Positions, c.Solve, c.SolverNodes = 200, 0.5, 0.5, 1000, 0.5, 2000
	return c
}

// train runs some rounds, and returns the saved state and the last round's figures.
func train(l learn.Learner, rounds int) (state []byte, last learn.Stats) {
	for range rounds {
		last = must(l.Round(0))
	}
	return must(l.MarshalBinary()), last
}

func TestResumingEqualsAnUnbrokenRun(t *testing.T) {
	for _, game := range []string{"thirty-nine-steps-stock", "thirty-nine-steps-mini"} {
		whole, _ := train(newLearner(game, "screened", 0, short()), 4)
		half, _ := train(newLearner(game, "screened", 0, short()), 2)
		resumed := newLearner(game, "screened", 0, short())
		if err := resumed.UnmarshalBinary(half[1:]); err == nil {
			t.Error("a truncated state was accepted")
		}
		if err := resumed.UnmarshalBinary(half); err != nil {
			t.Fatal(err)
		}
		if got, _ := train(resumed, 2); !bytes.Equal(got, whole) {
			t.Errorf("%s: the resumed run differs", game)
		}
		if other, _ := train(newLearner(game, "screened", 1, short()), 4); bytes.Equal(other, whole) {
			t.Errorf("%s: another seed gave the same run", game)
		}
	}
}

func TestLearnsRealShuffles(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for seconds")
	}
	config := Defaults()
	config.RoundSteps, config.Rate, config.Widen, config.Solve = 3000, 0.001, 0, 0
	l := newLearner("thirty-nine-steps-mini", "screened", 0, config)
	_, first := train(l, 1)
	_, last := train(l, 12)
	before, after := float64(first.Wins)/float64(first.Episodes), float64(last.Wins)/float64(last.Episodes)
	if after < before+0.1 {
		t.Errorf("the win rate went from %.2f to %.2f", before, after)
	}
}

// With λ = 1 every position's target is the game's outcome, before the last draw and after it.
func TestReturnsReachBackThroughTheDraws(t *testing.T) {
	config := Defaults()
	config.Lambda, config.Widen, config.Solve = 1, 0, 0
	l := newLearner("thieves-of-egypt", "shuffled", 0, config)
	w, s := l.workers[0], must(l.loop.Deal(0))
	w.Begin(must(value.FromModel(l.Model())), l.loop.Rand(0))
	w.Play(&s)
	if len(w.Trajectory) < l.loop.Game.StockSize() || len(w.Samples) <= len(w.Trajectory) {
		t.Fatalf("%d samples, %d before the last draw", len(w.Samples), len(w.Trajectory))
	}
	for i, a := range w.Trajectory {
		target := w.Samples[a.Sample].Target
		if cards := 104 * (a.Final.Cards + (1-a.Final.Cards)*target[1]); a.Sample != i || math.Abs(float64(target[0])-float64(w.Stats.Wins)) > 1e-5 || math.Abs(float64(cards)-float64(w.Stats.Cards)) > 0.01 {
			t.Fatalf("position %d expects %v wins and %v cards of a game that ended with %d", i, target[0], cards, w.Stats.Cards)
		}
	}
}

func TestSkippingForcedChoicesPlaysTheSameGameWithFewerSamples(t *testing.T) {
	l := newLearner("thieves-of-egypt", "shuffled", 0, Config{Width: 32, Lambda: 1, Rate: 1, RoundSteps: 1, Epochs: 1, Minibatch: 16, Positions: 1, SolverNodes: 1})
	all, few := l.workers[0], newWorker(l.loop.Workers[1], Config{Lambda: 1, SkipForced: true})
	for _, w := range []*worker{all, few} {
		w.Begin(must(value.FromModel(l.Model())), l.loop.Rand(0))
		w.Play(new(must(l.loop.Deal(0))))
	}
	if few.Stats.Cards != all.Stats.Cards || len(few.Trajectory) == 0 || len(few.Trajectory) >= len(all.Trajectory) {
		t.Fatalf("%d cards and %d samples before the last draw, against %d and %d", few.Stats.Cards, len(few.Trajectory), all.Stats.Cards, len(all.Trajectory))
	}
	for i, s := range few.Samples {
		if !slices.ContainsFunc(all.Samples, func(other selfplay.Sample) bool {
			return slices.Equal(s.Features, other.Features) && math.Abs(float64(s.Target[1]-other.Target[1])) < 1e-4
		}) {
			t.Fatalf("sample %d is none of the whole game's", i)
		}
	}
}

func TestNoiseTriesOtherChoicesAndStillBacksUpTheBest(t *testing.T) {
	l := newLearner("thieves-of-egypt", "shuffled", 0, Config{Width: 32, Lambda: 1, Rate: 1, RoundSteps: 1, Epochs: 1, Minibatch: 16, Positions: 1, SolverNodes: 1})
	plain, noisy := l.workers[0], newWorker(l.loop.Workers[1], Config{Lambda: 1, Noise: 1})
	for _, w := range []*worker{plain, noisy} {
		w.Begin(must(value.FromModel(l.Model())), l.loop.Rand(0))
		w.Play(new(must(l.loop.Deal(0))))
	}
	for i, a := range plain.Trajectory {
		b := noisy.Trajectory[i]
		if a.Best != b.Best {
			t.Fatalf("choice %d, of the same position, backs up %v and not %v", i, b.Best, a.Best)
		}
		if !slices.Equal(plain.Samples[a.Sample].Features, noisy.Samples[b.Sample].Features) {
			return
		}
	}
	t.Fatal("every choice was the best")
}

func TestTheSolversVerdictsTeach(t *testing.T) {
	config := Defaults()
	config.Widen, config.Solve = 0, 1
	l := newLearner("thirty-nine-steps-mini", "shuffled", 0, config)
	w, plain := l.workers[0], l.workers[1]
	plain.config.Solve = 0
	hopes := func(s selfplay.Sample) bool { return s.Target[0] > 0 }
	var refuted, restarted int
	for i := range 40 {
		for _, w := range l.workers {
			w.Begin(must(value.FromModel(l.Model())), l.loop.Rand(0))
			w.Play(new(must(l.loop.Deal(i))))
		}
		switch {
		case len(w.Samples) > len(plain.Samples):
			restarted++
		case slices.ContainsFunc(plain.Samples, hopes) && !slices.ContainsFunc(w.Samples, hopes):
			refuted++
		}
	}
	if refuted < 15 || restarted < 3 {
		t.Errorf("of 40 games %d were labelled lost, and %d were begun again on a winning line", refuted, restarted)
	}
}

func TestAModelKeepsItsWidthAndWays(t *testing.T) {
	config := short()
	config.Width, config.Ways = 64, 3
	l := newLearner("thirty-nine-steps-mini", "screened", 0, config)
	train(l, 1)
	m := l.Model()
	if net := must(value.FromModel(m)); poolnet.Width(m) != 64 || net.Ways() != 3 {
		t.Errorf("the model has width %d and %d ways", poolnet.Width(m), net.Ways())
	}
	heir := short()
	if err := newLearner("thirty-nine-steps-mini", "screened", 0, heir).Init(m); err == nil || !strings.Contains(err.Error(), "width is 64, not 32") {
		t.Errorf("a narrower learner took the model with the error %v", err)
	}
	if heir.Inherit(m); heir != config {
		t.Errorf("the heir has %+v", heir)
	}
	for _, width := range []int{0, 48, 160} {
		if heir.Width = width; heir.Check() == nil {
			t.Errorf("the width %d was accepted", width)
		}
	}
}

func TestStopsAtNaN(t *testing.T) {
	l := newLearner("thirty-nine-steps-mini", "screened", 0, short())
	l.trainer.Means[0] = float32(math.NaN())
	if _, err := l.Round(0); err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("got %v", err)
	}
}

func TestDoubtEndsSureGamesAndCountsOnlyTheOthers(t *testing.T) {
	const games = 60
	// A new network gives every position about an even chance; a bias makes it sure of a win.
	play := func(doubt float64) *worker {
		config := Defaults()
		config.Doubt, config.Widen, config.Solve = doubt, 0, 0
		l := newLearner("thirty-nine-steps-classic", "shuffled", 0, config)
		m := l.Model()
		must(m.Tensor("heads.bias", 1, poolnet.Heads)).Data[0] = 12
		w := l.workers[0]
		w.Begin(must(value.FromModel(m)), l.loop.Rand(0))
		for i := range games {
			w.Trajectory = nil
			w.Play(new(must(l.loop.Deal(i))))
		}
		return w
	}
	all, some := play(0), play(0.1)
	if n := some.Stats.Episodes; all.Stats.Episodes != games || n == 0 || n > games/4 || len(some.Samples) > len(all.Samples)/3 {
		t.Errorf("%d games and %d positions with doubt; %d and %d without", n, len(some.Samples), all.Stats.Episodes, len(all.Samples))
	}
}

func BenchmarkRound(b *testing.B) {
	for _, game := range engine.Games() {
		b.Run(game, func(b *testing.B) {
			l, steps := newLearner(game, "screened", 0, Defaults()), int64(0)
			train(l, 4)
			for b.Loop() {
				steps += must(l.Round(0)).Steps
			}
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}
