package td

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/train/learn"
)

func newLearner(t *testing.T, seed uint64, config Config) *learner {
	t.Helper()
	game, err := engine.Load("thirty-nine-steps-mini")
	if err != nil {
		t.Fatal(err)
	}
	source, err := deals.Open(game, "winnable:hard", deals.Train, seed)
	if err != nil {
		t.Fatal(err)
	}
	l, err := New(learn.Setup{Game: game, Deals: source, Seed: seed, Workers: 2, MaxSteps: 1000}, config)
	if err != nil {
		t.Fatal(err)
	}
	return l.(*learner)
}

func short() Config {
	c := Defaults()
	c.RoundSteps = 500
	return c
}

// train runs some rounds, and returns the saved state and the last round's figures.
func train(t *testing.T, l learn.Learner, rounds int) (state []byte, last learn.Stats) {
	t.Helper()
	var err error
	for range rounds {
		if last, err = l.Round(0); err != nil {
			t.Fatal(err)
		}
	}
	if state, err = l.MarshalBinary(); err != nil {
		t.Fatal(err)
	}
	return state, last
}

func TestTruncationBootstrapsAndTerminationDoesNot(t *testing.T) {
	const few = 8
	for _, maxSteps := range []int{few, 1000} {
		l := newLearner(t, 0, short())
		w := l.workers[0]
		shuffles, err := deals.Open(l.loop.Game, "shuffled", deals.Train, 0)
		if err != nil {
			t.Fatal(err)
		}
		s, err := shuffles.Deal(0)
		if err != nil {
			t.Fatal(err)
		}
		net, err := value.FromModel(l.Model())
		if err != nil {
			t.Fatal(err)
		}
		w.Begin(net, l.loop.Rand(0))
		w.maxSteps = maxSteps
		w.Play(&s)
		if s.Won() {
			t.Fatal("the test needs a deal that random weights lose")
		}
		var want [value.Heads]float32 // a loss, and no more cards
		if maxSteps == few {
			p := w.Judge.Reset(&s.View)
			want = w.Judge.Value(&p).Outputs(w.Trajectory[len(w.Trajectory)-1].Final)
		}
		if got := w.Samples[len(w.Samples)-1].Target; got != want || maxSteps == few && got[sparsenet.Win] == 0 {
			t.Errorf("with a limit of %d steps the last target is %v, want %v", maxSteps, got, want)
		}
	}
}

func TestOnlyChoicesAmongSeveralAreLearned(t *testing.T) {
	l := newLearner(t, 0, short())
	train(t, l, 1)
	w, forced := l.workers[0], 0
	for deal := range 20 {
		s, err := l.loop.Deal(deal)
		if err != nil {
			t.Fatal(err)
		}
		for !s.Won() {
			p, before := w.Judge.Reset(&s.View), len(w.Samples)
			only := len(w.Judge.Candidates(nil, &p)) == 1
			choice, ok := w.choose(&p)
			if !ok {
				break
			}
			for _, m := range w.Judge.Line(nil, choice) {
				s.Do(m)
			}
			if learned := len(w.Samples) > before; learned == only && !s.Won() {
				t.Fatalf("the only choice: %t; learned: %t", only, learned)
			}
			if only {
				forced++
			}
		}
	}
	if forced == 0 {
		t.Error("no choice was forced")
	}
}

func TestDoubtEndsSureGamesAndCountsTheRest(t *testing.T) {
	for _, doubt := range []float64{0, 0.5} {
		config := short()
		config.Doubt = doubt
		l := newLearner(t, 0, config)
		for _, w := range l.workers {
			w.net.Weights[len(w.net.Weights)-2] = 20 // the bias of a win
		}
		_, stats := train(t, l, 1)
		played := int(l.workers[0].Played + l.workers[1].Played)
		if share := float64(stats.Episodes) / float64(played); doubt == 0 && share != 1 || doubt > 0 && (share == 0 || share > 0.25) {
			t.Errorf("with a doubt of %v, %d of %d games are counted", doubt, stats.Episodes, played)
		}
	}
}

func TestResumingEqualsAnUnbrokenRun(t *testing.T) {
	whole, _ := train(t, newLearner(t, 0, short()), 4)
	half, _ := train(t, newLearner(t, 0, short()), 2)
	resumed := newLearner(t, 0, short())
	if err := resumed.UnmarshalBinary(half[1:]); err == nil {
		t.Error("a truncated state was accepted")
	}
	if err := resumed.UnmarshalBinary(half); err != nil {
		t.Fatal(err)
	}
	if got, _ := train(t, resumed, 2); !bytes.Equal(got, whole) {
		t.Error("the resumed run differs")
	}
	if other, _ := train(t, newLearner(t, 1, short()), 4); bytes.Equal(other, whole) {
		t.Error("another seed gave the same run")
	}
}

func TestLearns(t *testing.T) {
	if testing.Short() {
		t.Skip("trains for a second")
	}
	config := Defaults()
	config.RoundSteps = 4000
	l := newLearner(t, 0, config)
	_, first := train(t, l, 1)
	_, last := train(t, l, 12)
	before, after := float64(first.Cards)/float64(first.Episodes), float64(last.Cards)/float64(last.Episodes)
	if after < before+4 {
		t.Errorf("mean cards went from %.1f to %.1f", before, after)
	}
}

func TestStopsAtNaN(t *testing.T) {
	l := newLearner(t, 0, short())
	weights := l.workers[0].net.Weights
	weights[len(weights)-1] = float32(math.NaN())
	if _, err := l.Round(0); err == nil || !strings.Contains(err.Error(), "NaN") {
		t.Errorf("got %v", err)
	}
}
