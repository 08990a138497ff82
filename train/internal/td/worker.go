package td

import (
	"math"

	"github.com/patience/patience/agents/macro"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/train/internal/selfplay"
)

// A worker plays games, and trains its own copy of the network on them.
type worker struct {
	*selfplay.Worker
	config   Config
	maxSteps int
	net      *sparsenet.Net
	rate     float32 // of this round
	sqError  float64 // of the last

	choices []macro.Choice
	next    macro.Position
	moves   []engine.Move
	gains   [env.NumFeatures]float32
}

// Play plays one game and adds its samples. The round's figures count only the games that were to be played out.
func (w *worker) Play(s *engine.State) {
	steps, enough := 0, w.Enough(w.config.Doubt)
	sure := func() bool { return len(w.Trajectory) > 0 && w.Trajectory[len(w.Trajectory)-1].Best.Win > enough }
	p := w.Judge.Reset(&s.View)
	for steps < w.maxSteps && !sure() {
		choice, ok := w.choose(&p)
		if !ok {
			break
		}
		w.moves = w.Judge.Line(w.moves[:0], choice)
		for _, m := range w.moves {
			s.Do(m)
		}
		steps, p = steps+len(w.moves), w.Judge.Reset(&s.View)
	}
	end := w.Judge.Final(&p)
	for range w.Judge.Choices(&p) { // cut short, not terminated: bootstrap
		end = w.Judge.Value(&p)
		break
	}
	w.SetTargets(end, w.config.Lambda)
	if enough == 1 {
		w.Stats.Count(steps, &s.View)
	} else {
		w.Stats.Steps += int64(steps)
	}
}

// choose makes the ε-greedy choice and adds its sample, unless it wins the game or is the only
// one. Play needs values only to compare choices.
func (w *worker) choose(p *macro.Position) (chosen macro.Choice, ok bool) {
	next := &w.next
	w.choices = w.Judge.Candidates(w.choices[:0], p)
	if len(w.choices) == 1 {
		return w.choices[0], w.Judge.Complete() || w.Judge.Play(next, p, w.choices[0])
	}
	exploring := w.Rng.Float64() < w.config.Explore
	after := selfplay.Afterstate{Sample: len(w.Samples)}
	var best macro.Choice
	n := 0
	for _, choice := range w.choices {
		if !w.Judge.Play(next, p, choice) {
			continue
		}
		v := w.Judge.Value(next)
		if w.Judge.Won(next) {
			w.Forget(after.Sample)
			return choice, true
		}
		n++
		if n == 1 || v.Score() > after.Best.Score() {
			best, after.Best = choice, v
		}
		// Taking the nth choice one time in n leaves each as likely as any other.
		if exploring && w.Rng.IntN(n) == 0 || !exploring && choice == best {
			chosen, after.Final = choice, w.Judge.Final(next)
			w.Forget(after.Sample)
			w.Keep(w.Judge.Features())
		}
	}
	if n > 0 {
		after.Explored = chosen != best
		w.Trajectory = append(w.Trajectory, after)
	}
	return chosen, n > 0
}

// Finish learns from the round's samples, in a random order.
func (w *worker) Finish() {
	w.setGains()
	w.sqError = 0
	for range w.config.Epochs {
		w.Rng.Shuffle(len(w.Samples), func(i, j int) { w.Samples[i], w.Samples[j] = w.Samples[j], w.Samples[i] })
		for _, s := range w.Samples {
			for head, out := range w.net.Learn(s.Features, sparsenet.Output(s.Target[:]), w.rate, w.gains[:]) {
				miss := float64(s.Target[head] - out)
				w.sqError += miss * miss
			}
		}
	}
}

// setGains lets rare features learn faster than common ones, as AdaGrad does.
func (w *worker) setGains() {
	const typical, rarest = 0.06, 0.002 // occurrences in a position
	var counts [env.NumFeatures]uint32
	for _, s := range w.Samples {
		for _, f := range s.Features {
			counts[f]++
		}
	}
	for f, count := range &counts {
		if count > 0 {
			w.gains[f] = float32(math.Pow(typical/(rarest+float64(count)/float64(len(w.Samples))), w.config.Sparsity))
		}
	}
}
