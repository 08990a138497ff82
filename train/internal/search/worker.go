package search

import (
	"context"
	"math/rand/v2"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/train/internal/doubt"
	"github.com/patience/patience/train/learn"
)

// A worker plays games and turns them into samples.
type worker struct {
	config Config
	judge  value.Judge
	search beam.Search
	rng    *rand.Rand
	played uint64 // deals, over all rounds

	// The round so far.
	samples         []sample
	features        []uint16 // the memory of the samples' inputs
	stats           learn.Stats
	searched, found int // wider searches, and the wins among them
	asked, decided  int // the solver's calls, and its verdicts

	// The game so far, while cards are unseen.
	trajectory []afterstate
	moves      []engine.Move
}

// An afterstate is a position that a choice led to.
type afterstate struct {
	sample       int
	final, value value.Value
}

func newWorker(config Config) *worker {
	w := &worker{config: config}
	w.search.Judge, w.judge.Shortlist = &w.judge, macro.Few
	return w
}

func (w *worker) begin(net *value.Net, rng *rand.Rand) {
	w.judge.Net = net
	w.rng, w.samples, w.features, w.stats = rng, w.samples[:0], w.features[:0], learn.Stats{}
	w.searched, w.found, w.asked, w.decided = 0, 0, 0, 0
}

// keep adds a sample of the position that the judge valued last.
func (w *worker) keep(target [poolnet.Heads]float32) {
	start := len(w.features)
	w.features = append(w.features, w.judge.Features()...)
	w.samples = append(w.samples, sample{w.features[start:], target})
}

// play plays a deal. The round's figures count what the network won with no search, in the
// games that were to be played out.
func (w *worker) play(s *engine.State) {
	if w.played++; w.rng.Float64() < w.config.Reveal {
		s.Reveal()
	}
	enough := doubt.Enough(w.rng, w.config.Doubt)
	if last := w.playBlind(s, enough); s.Hidden() > 0 {
		w.setTargets(last)
		return
	}
	first := len(w.samples)
	w.search.Enough = enough
	end, back := w.playKnown(&s.View, w.rng.Float64() < w.config.Widen)
	w.setTargets(back)
	if enough == 1 {
		w.stats.Episodes++
		w.stats.Cards += int(end.Cards*float32(s.NumCards()) + 0.5)
		w.stats.Wins += int(end.Win)
	}
	if w.search.Ends()[0].Value.Win == 0 && w.rng.Float64() < w.config.Solve {
		w.consult(s, w.samples[first:])
	}
}

// playBlind plays the network's choices until no card is unseen, or the chance of a win is
// above enough. It returns the last choice's value.
func (w *worker) playBlind(s *engine.State, enough float32) (best value.Value) {
	w.trajectory = w.trajectory[:0]
	var kept bool
	score := func(_ macro.Choice, next *macro.Position) float32 {
		v := w.judge.Value(next)
		if kept && v.Score() <= best.Score() {
			return v.Score()
		}
		if kept {
			w.drop()
		}
		best, kept = v, true
		w.keep([poolnet.Heads]float32{})
		return v.Score()
	}
	var choices []macro.Choice
	for s.Hidden() > 0 && best.Win <= enough {
		p := w.judge.Reset(&s.View)
		// There is always the draw to choose.
		for choices = choices[:0]; !p.Blind(); {
			kept = false
			choice, _ := w.judge.Best(&p, score)
			choices = append(choices, choice)
			w.trajectory = append(w.trajectory, afterstate{len(w.samples) - 1, w.judge.Final(&p), best})
		}
		w.moves = w.judge.Line(w.moves[:0], choices...)
		for _, m := range w.moves {
			s.Do(m)
		}
	}
	return best
}

// drop takes back the last sample.
func (w *worker) drop() {
	last := len(w.samples) - 1
	w.features, w.samples = w.features[:len(w.features)-len(w.samples[last].input)], w.samples[:last]
}

// setTargets gives each afterstate of the trajectory its λ-return,
// G(t) = (1-λ)V(t+1) + λG(t+1), given the last one's.
func (w *worker) setTargets(g value.Value) {
	for t := len(w.trajectory) - 1; t >= 0; t-- {
		a := &w.trajectory[t]
		w.samples[a.sample].target = g.Outputs(a.final)
		g = a.value.Toward(g, float32(w.config.Lambda))
	}
}

// playKnown plays from a position in which all is known, and searches on if asked to and
// the network's own line loses. It returns the end of that line, and the return of v.
func (w *worker) playKnown(v *engine.View, widen bool) (end, back value.Value) {
	root := w.judge.Reset(v)
	limit := w.judge.Calls + w.config.Positions
	for w.search.Begin(&root); len(w.search.Ends()) == 0; {
		w.search.Expand()
	}
	if end = w.search.Ends()[0].Value; widen && end.Win == 0 && !w.search.Done() {
		for !w.search.Done() && w.search.Ends()[0].Value.Win == 0 && w.judge.Calls < limit {
			w.search.Expand()
		}
		if w.searched++; w.search.Ends()[0].Value.Win > 0 {
			w.found++
		}
	}
	back = w.search.BackUp(float32(w.config.Lambda), func(p *macro.Position, target value.Value) {
		w.judge.Value(p)
		w.keep(target.Outputs(w.judge.Final(p)))
	})
	return end, back
}

// consult asks the solver about a position from which the network found no win. If it is
// lost, so are all the positions that followed it. If it can be won, games are begun along
// the winning line, each nearer to its start than the last that was won.
func (w *worker) consult(s *engine.State, followed []sample) {
	r := solver.SolveWith(context.Background(), *s, solver.Options{Nodes: w.config.SolverNodes}, w.judge.Net)
	if w.asked++; r.Verdict != solver.Unknown {
		w.decided++
	}
	if r.Verdict == solver.Unwinnable {
		for i := range followed {
			followed[i].target[0] = 0
		}
	}
	within := len(r.Line)
	for n := 0; n < w.config.Restarts && within > 0; n++ {
		v, moves := s.View, w.rng.IntN(within)
		for _, m := range r.Line[:moves] {
			v.Do(m)
		}
		if end, _ := w.playKnown(&v, false); end.Win > 0 {
			within = moves
		}
	}
}
