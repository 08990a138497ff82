package selfplay

import (
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/train/learn"
)

// A Worker gathers the samples of one goroutine.
type Worker struct {
	Judge  value.Judge
	Rng    *rand.Rand
	Played uint64 // deals, over all rounds

	// The round so far.
	Samples  []Sample
	Stats    learn.Stats
	features []uint16 // the memory of the samples' features

	// Trajectory holds the afterstates of the game so far.
	Trajectory []Afterstate
}

// A Sample is a position's features, and what the network's heads should give for them.
type Sample struct {
	Features []uint16
	Target   [value.Heads]float32
}

// An Afterstate is a position that a choice led to.
type Afterstate struct {
	Sample int         // its index among the samples
	Final  value.Value // if the game ended there
	Best   value.Value // the estimate for the best choice
	// Explored is set if another choice was made than the best.
	Explored bool
}

// Begin starts a round.
func (w *Worker) Begin(net *value.Net, rng *rand.Rand) {
	w.Judge.Net, w.Rng = net, rng
	w.Samples, w.features, w.Stats = w.Samples[:0], w.features[:0], learn.Stats{}
}

// Keep adds a sample with a copy of the features.
func (w *Worker) Keep(features []uint16) *Sample {
	start := len(w.features)
	w.features = append(w.features, features...)
	w.Samples = append(w.Samples, Sample{Features: w.features[start:]})
	return &w.Samples[len(w.Samples)-1]
}

// Forget takes back all but the first n samples.
func (w *Worker) Forget(n int) {
	for _, s := range w.Samples[n:] {
		w.features = w.features[:len(w.features)-len(s.Features)]
	}
	w.Samples = w.Samples[:n]
}

// SetTargets gives each afterstate of the trajectory its λ-return, G(t) = (1-λ)V(t+1) + λG(t+1), given
// the last one's. As in Watkins's Q(λ), the return is cut where a choice explored.
func (w *Worker) SetTargets(g value.Value, lambda float64) {
	for _, a := range slices.Backward(w.Trajectory) {
		w.Samples[a.Sample].Target = g.Outputs(a.Final)
		if a.Explored {
			g = a.Best
		} else {
			g = a.Best.Toward(g, float32(lambda))
		}
	}
}

// playedOut is the share of games that never end early. They keep the network's confidence honest.
const playedOut = 0.1

// Enough draws the chance of a win above which a game ends, so that time goes to the hard ones. It
// is at least 1 - doubt, and 1 for a game that is to be played out.
func (w *Worker) Enough(doubt float64) float32 {
	if doubt == 0 || w.Rng.Float64() < playedOut {
		return 1
	}
	return 1 - float32(doubt*w.Rng.Float64())
}
