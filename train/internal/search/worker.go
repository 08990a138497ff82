package search

import (
	"context"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/train/internal/selfplay"
)

// A worker plays games and turns them into samples.
type worker struct {
	*selfplay.Worker
	config  Config
	search  beam.Search
	moves   []engine.Move
	offered []macro.Choice

	// The round so far.
	searched, found int // wider searches, and the wins among them
	asked, decided  int // the solver's calls, and its verdicts
}

func newWorker(w *selfplay.Worker, config Config) *worker {
	w.Judge.Shortlist = config.Ways
	return &worker{Worker: w, config: config, search: beam.Search{Judge: &w.Judge, SkipForced: config.SkipForced}}
}

// Finish has nothing to do, since the workers learn together.
func (w *worker) Finish() {}

// Play plays a deal, in which each sample is a step. The round's figures count what the network won with no search, in the
// games that were to be played out.
func (w *worker) Play(s *engine.State) {
	defer func() { w.Stats.Steps = int64(len(w.Samples)) }()
	if w.Rng.Float64() < w.config.Reveal {
		s.Reveal()
	}
	enough := w.Enough(w.config.Doubt)
	last := w.playBlind(s, enough)
	if s.Hidden() > 0 {
		w.SetTargets(last, w.config.Lambda)
		return
	}
	first := len(w.Samples)
	w.search.Enough = enough
	end, back := w.playKnown(&s.View, w.Rng.Float64() < w.config.Widen)
	w.SetTargets(back, w.config.Lambda)
	if enough == 1 {
		w.Stats.Episodes++
		w.Stats.Cards += int(end.Cards*float32(s.NumCards()) + 0.5)
		w.Stats.Wins += int(end.Win)
	}
	if w.search.Ends()[0].Value.Win == 0 && w.Rng.Float64() < w.config.Solve {
		w.consult(s, w.Samples[first:])
	}
}

// playBlind plays the network's choices until no card is unseen, or the chance of a win is
// above enough. It returns the value of the last best choice.
func (w *worker) playBlind(s *engine.State, enough float32) (best value.Value) {
	var sample int // the index of the chosen position's
	var top float32
	score := func(_ macro.Choice, next *macro.Position) float32 {
		v, first := w.Judge.Value(next), len(w.Samples) == sample
		if first || v.Score() > best.Score() {
			best = v
		}
		noisy := v.Score()
		if w.config.Noise > 0 {
			noisy += float32(w.config.Noise * w.Rng.Float64())
		}
		if first || noisy > top {
			top = noisy
			w.Forget(sample)
			w.Keep(w.Judge.Features())
		}
		return noisy
	}
	var choices []macro.Choice
	for s.Hidden() > 0 && best.Win <= enough {
		p := w.Judge.Reset(&s.View)
		// There is always the draw to choose.
		for choices = choices[:0]; !p.Blind(); {
			if w.config.SkipForced {
				if w.offered = w.Judge.Candidates(w.offered[:0], &p); len(w.offered) == 1 && (w.Judge.Complete() || w.offered[0].Card() == engine.NoCard) {
					w.Judge.Play(&p, &p, w.offered[0])
					choices = append(choices, w.offered[0])
					continue
				}
			}
			sample = len(w.Samples)
			choice, _ := w.Judge.Best(&p, score)
			choices = append(choices, choice)
			w.Trajectory = append(w.Trajectory, selfplay.Afterstate{Sample: sample, Final: w.Judge.Final(&p), Best: best})
		}
		w.moves = w.Judge.Line(w.moves[:0], choices...)
		for _, m := range w.moves {
			s.Do(m)
		}
	}
	return best
}

// playKnown plays from a position in which all is known, and searches on if asked to and
// the network's own line loses. It returns the end of that line, and the return of v.
func (w *worker) playKnown(v *engine.View, widen bool) (end, back value.Value) {
	root := w.Judge.Reset(v)
	limit := w.Judge.Calls + w.config.Positions
	for w.search.Begin(&root); len(w.search.Ends()) == 0; {
		w.search.Expand()
	}
	end = w.search.Ends()[0].Value
	if widen && end.Win == 0 && !w.search.Done() {
		for !w.search.Done() && w.search.Ends()[0].Value.Win == 0 && w.Judge.Calls < limit {
			w.search.Expand()
		}
		w.searched++
		if w.search.Ends()[0].Value.Win > 0 {
			w.found++
		}
	}
	back = w.search.BackUp(float32(w.config.Lambda), func(p *macro.Position, target value.Value) {
		w.Keep(w.Judge.Describe(p)).Target = target.Outputs(w.Judge.Final(p))
	})
	return end, back
}

// consult asks the solver about a position from which the network found no win. If it is
// lost, so are all the positions that followed it. If it can be won, games are begun along
// the winning line, each nearer to its start than the last that was won.
func (w *worker) consult(s *engine.State, followed []selfplay.Sample) {
	r := solver.SolveWith(context.Background(), *s, solver.Options{Nodes: w.config.SolverNodes}, w.Judge.Net)
	w.asked++
	if r.Verdict != solver.Unknown {
		w.decided++
	}
	if r.Verdict == solver.Unwinnable {
		for i := range followed {
			followed[i].Target[0] = 0
		}
	}
	within := len(r.Line)
	for n := 0; n < w.config.Restarts && within > 0; n++ {
		v, moves := s.View, w.Rng.IntN(within)
		for _, m := range r.Line[:moves] {
			v.Do(m)
		}
		if end, _ := w.playKnown(&v, false); end.Win > 0 {
			within = moves
		}
	}
}
