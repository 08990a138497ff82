package td

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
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

func TestTargetsWorkedByHand(t *testing.T) {
	v := func(win, cards float32) value.Value { return value.Value{Win: win, Cards: cards} }
	game := []sample{
		{best: v(0.9, 0.9)},
		{best: v(0.6, 0.7), explored: true},
		{best: v(0.4, 0.6), final: v(0, 0.5)},
		{best: v(0.2, 0.8), final: v(0, 0.5)},
	}
	setTargets(game, v(1, 1), 0.75)
	for i, want := range []sparsenet.Output{
		{0.6, 0.7},    // cut by the exploring choice after it
		{0.7, 0.8625}, // ¼×0.4 + ¾×0.8; ¼×0.6 + ¾×0.95
		{0.8, 0.9},    // ¼×0.2 + ¾×1; 0.95 of all cards is 0.9 of the half that remains
		{1, 1},
	} {
		for h, got := range game[i].target {
			if math.Abs(float64(got-want[h])) > 1e-6 {
				t.Errorf("position %d has target %v, want %v", i, game[i].target, want)
			}
		}
	}
}

func TestTruncationBootstrapsAndTerminationDoesNot(t *testing.T) {
	const few = 8
	for _, maxSteps := range []int{few, 1000} {
		l := newLearner(t, 0, short())
		w := l.workers[0]
		shuffles, err := deals.Open(l.setup.Game, "shuffled", deals.Train, 0)
		if err != nil {
			t.Fatal(err)
		}
		s, err := shuffles.Deal(0)
		if err != nil {
			t.Fatal(err)
		}
		if w.judge.Net, err = value.FromModel(l.Model()); err != nil {
			t.Fatal(err)
		}
		w.rng = newRand(0, 0, 0)
		w.play(&s, maxSteps, l.config)
		if s.Won() {
			t.Fatal("the test needs a deal that random weights lose")
		}
		var want sparsenet.Output // a loss, and no more cards
		if maxSteps == few {
			p := w.judge.Reset(&s.View)
			want = outputs(w.judge.Value(&p), w.samples[len(w.samples)-1].final)
		}
		if got := w.samples[len(w.samples)-1].target; got != want || maxSteps == few && got[sparsenet.Win] == 0 {
			t.Errorf("with a limit of %d steps the last target is %v, want %v", maxSteps, got, want)
		}
	}
}

func TestOnlyChoicesAmongSeveralAreLearned(t *testing.T) {
	l := newLearner(t, 0, short())
	train(t, l, 1)
	w, forced := l.workers[0], 0
	for deal := range 20 {
		s, err := l.setup.Deal(deal)
		if err != nil {
			t.Fatal(err)
		}
		for !s.Won() {
			p, before := w.judge.Reset(&s.View), len(w.samples)
			only := len(w.judge.Candidates(nil, &p)) == 1
			choice, ok := w.choose(&p, 0)
			if !ok {
				break
			}
			for _, m := range w.judge.Line(nil, choice) {
				s.Do(m)
			}
			if learned := len(w.samples) > before; learned == only && !s.Won() {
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
		played := int(l.workers[0].played + l.workers[1].played)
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

// A saved state is too large to keep as a file, so version 1 is spelled out here.
func TestStateOfVersion1Opens(t *testing.T) {
	tensors := []struct {
		name string
		size int
	}{
		{"sparse.weight", 10924 * 64},
		{"sparse.bias", 64},
		{"dense.weight", 64 * 32},
		{"dense.bias", 32},
		{"heads.weight", 2 * 32},
		{"heads.bias", 2},
	}
	var state []byte
	for _, counter := range []uint64{7, 100, 200} {
		state = binary.LittleEndian.AppendUint64(state, counter)
	}
	weights := map[string][]float32{}
	for _, tensor := range tensors {
		for range tensor.size {
			w := float32(len(state)) / (1 << 30)
			weights[tensor.name] = append(weights[tensor.name], w)
			state = binary.LittleEndian.AppendUint32(state, math.Float32bits(w))
		}
	}

	l := newLearner(t, 1, short())
	if err := l.UnmarshalBinary(state); err != nil {
		t.Fatal(err)
	}
	if l.rounds != 7 || l.workers[0].played != 100 || l.workers[1].played != 200 {
		t.Errorf("%d rounds, and %d and %d games", l.rounds, l.workers[0].played, l.workers[1].played)
	}
	for _, tensor := range l.Model().Tensors {
		if !slices.Equal(tensor.Data, weights[tensor.Name]) {
			t.Errorf("%s is not as it was saved", tensor.Name)
		}
	}
}
