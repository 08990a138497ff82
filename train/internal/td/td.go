// Package td trains the value network by TD(λ) on afterstates, in its forward view
// (Sutton and Barto, Reinforcement Learning, 2nd edition, sections 6.8 and 12.1).
//
// In a round each worker plays whole games with the network, works
// out the λ-return of every position that it chose among several, and trains its own copy on them in a
// random order. The copies are then averaged, in the workers' order.
package td

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/doubt"
	"github.com/patience/patience/train/learn"
)

type learner struct {
	setup   learn.Setup
	config  Config
	rounds  uint64
	workers []*worker // between rounds, their networks are equal
}

type worker struct {
	net     *sparsenet.Net
	judge   value.Judge
	choices []macro.Choice
	next    macro.Position
	moves   []engine.Move
	rng     *rand.Rand
	played  uint64 // games, over all rounds

	// The round so far.
	samples  []sample
	features []uint16
	stats    learn.Stats
	sqError  float64
	gains    [env.NumFeatures]float32
}

// A sample is a position that a choice led to.
type sample struct {
	from, to int         // its part of worker.features
	final    value.Value // if the game ended there
	best     value.Value // the estimate for the best choice
	explored bool        // another choice was made
	target   sparsenet.Output
}

// usualFeatures is about how many features a round keeps for each of its moves.
const usualFeatures = 256

// New returns a learner with random weights.
func New(setup learn.Setup, config Config) (learn.Learner, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	l := &learner{setup: setup, config: config}
	for range setup.Workers {
		net := sparsenet.New(env.NumFeatures)
		net.Randomize(newRand(setup.Seed, 0, 0))
		l.workers = append(l.workers, &worker{net: net, features: make([]uint16, 0, usualFeatures*min(config.RoundSteps, Defaults().RoundSteps))})
	}
	return l, nil
}

func (l *learner) Init(m *model.Model) error {
	net, err := sparsenet.Load(m, env.NumFeatures)
	if err := cmp.Or(m.CheckFeatures(env.FeatureVersion), err); err != nil {
		return err
	}
	for _, w := range l.workers {
		copy(w.net.Weights, net.Weights)
	}
	return nil
}

func newRand(runSeed, round uint64, worker int) *rand.Rand {
	return rand.New(rand.NewPCG(seed.Derive(runSeed, round), uint64(worker)))
}

func (l *learner) Model() *model.Model { return l.workers[0].net.Model(env.FeatureVersion) }

func (l *learner) Round(progress float64) (learn.Stats, error) {
	rate := l.config.Rate + progress*(l.config.FinalRate-l.config.Rate)
	l.rounds++
	played, err := value.FromModel(l.Model())
	if err != nil {
		return learn.Stats{}, err
	}
	var group errgroup.Group
	for i, w := range l.workers {
		group.Go(func() error {
			w.judge.Net = played
			w.rng = newRand(l.setup.Seed, l.rounds, i)
			w.samples, w.features, w.stats, w.sqError = w.samples[:0], w.features[:0], learn.Stats{}, 0
			// Counting games as steps ends a round of deals that allow no move.
			for w.stats.Steps < int64(l.config.RoundSteps) && w.stats.Episodes < l.config.RoundSteps {
				deal, err := l.setup.Deal(int(w.played)*len(l.workers) + i)
				if err != nil {
					return err
				}
				w.play(&deal, l.setup.MaxSteps, l.config)
			}
			w.setGains(l.config.Sparsity)
			for range l.config.Epochs {
				w.learn(float32(rate))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return learn.Stats{}, err
	}
	l.average()

	var total learn.Stats
	var sqError, updates float64
	for _, w := range l.workers {
		total.Add(w.stats)
		sqError += w.sqError
		updates += float64(len(w.samples) * l.config.Epochs)
	}
	switch {
	case total.Steps == 0:
		return total, errors.New("no training deal has a move that makes progress")
	case math.IsNaN(sqError):
		return total, errors.New("the network's output is NaN; lower td.rate")
	}
	total.Metrics = []learn.Metric{{Name: "td_error", Value: math.Sqrt(sqError / max(updates, 1))}, {Name: "rate", Value: rate}}
	return total, nil
}

// play plays one game and adds its samples. The round's figures count only the games that were to be played out.
func (w *worker) play(s *engine.State, maxSteps int, config Config) {
	first, steps, enough := len(w.samples), 0, doubt.Enough(w.rng, config.Doubt)
	sure := func() bool { return len(w.samples) > first && w.samples[len(w.samples)-1].best.Win > enough }
	p := w.judge.Reset(&s.View)
	for steps < maxSteps && !sure() {
		choice, ok := w.choose(&p, config.Explore)
		if !ok {
			break
		}
		w.moves = w.judge.Line(w.moves[:0], choice)
		for _, m := range w.moves {
			s.Do(m)
		}
		steps, p = steps+len(w.moves), w.judge.Reset(&s.View)
	}
	end := w.judge.Final(&p)
	for range w.judge.Choices(&p) { // cut short, not terminated: bootstrap
		end = w.judge.Value(&p)
		break
	}
	setTargets(w.samples[first:], end, float32(config.Lambda))

	if w.played++; enough == 1 {
		w.stats.Count(steps, &s.View)
	} else {
		w.stats.Steps += int64(steps)
	}
}

// choose makes the ε-greedy choice and adds its sample, unless it wins the game or is the only
// one. Play needs values only to compare choices.
func (w *worker) choose(p *macro.Position, explore float64) (chosen macro.Choice, ok bool) {
	next := &w.next
	if w.choices = w.judge.Candidates(w.choices[:0], p); len(w.choices) == 1 {
		return w.choices[0], w.judge.Complete() || w.judge.Play(next, p, w.choices[0])
	}
	exploring := w.rng.Float64() < explore
	s := sample{from: len(w.features)}
	var best macro.Choice
	n := 0
	for _, choice := range w.choices {
		if !w.judge.Play(next, p, choice) {
			continue
		}
		v := w.judge.Value(next)
		if w.judge.Won(next) {
			w.features = w.features[:s.from]
			return choice, true
		}
		if n++; n == 1 || v.Score() > s.best.Score() {
			best, s.best = choice, v
		}
		// Taking the nth choice one time in n leaves each as likely as any other.
		if exploring && w.rng.IntN(n) == 0 || !exploring && choice == best {
			chosen, s.final, w.features = choice, w.judge.Final(next), append(w.features[:s.from], w.judge.Features()...)
		}
	}
	if n > 0 {
		s.to, s.explored = len(w.features), chosen != best
		w.samples = append(w.samples, s)
	}
	return chosen, n > 0
}

// setTargets gives each sample of a game its λ-return, G(t) = (1-λ)V(t+1) + λG(t+1).
// As in Watkins's Q(λ), the return is cut where the choice was not the best.
func setTargets(game []sample, end value.Value, lambda float32) {
	g := end
	for t := range slices.Backward(game) {
		s := &game[t]
		s.target = outputs(g, s.final)
		if s.explored {
			g = s.best
			continue
		}
		g = s.best.Toward(g, lambda)
	}
}

// outputs returns what the network's two heads should give for a position of the value v.
func outputs(v, final value.Value) sparsenet.Output {
	all := v.Outputs(final)
	return sparsenet.Output(all[:])
}

// setGains lets rare features learn faster than common ones, as AdaGrad does.
func (w *worker) setGains(power float64) {
	const typical, rarest = 0.06, 0.002 // occurrences in a position
	var counts [env.NumFeatures]uint32
	for _, f := range w.features {
		counts[f]++
	}
	for f, count := range &counts {
		if count > 0 {
			w.gains[f] = float32(math.Pow(typical/(rarest+float64(count)/float64(len(w.samples))), power))
		}
	}
}

func (w *worker) learn(rate float32) {
	w.rng.Shuffle(len(w.samples), func(i, j int) { w.samples[i], w.samples[j] = w.samples[j], w.samples[i] })
	for i := range w.samples {
		s := &w.samples[i]
		for head, out := range w.net.Learn(w.features[s.from:s.to], s.target, rate, w.gains[:]) {
			miss := float64(s.target[head] - out)
			w.sqError += miss * miss
		}
	}
}

// average sets every worker's weights to their mean.
func (l *learner) average() {
	if len(l.workers) == 1 {
		return
	}
	mean, scale := l.workers[0].net.Weights, 1/float32(len(l.workers))
	for _, w := range l.workers[1:] {
		for i, weight := range w.net.Weights[:len(mean)] {
			mean[i] += weight
		}
	}
	for i := range mean {
		mean[i] *= scale
	}
	for _, w := range l.workers[1:] {
		copy(w.net.Weights, mean)
	}
}
