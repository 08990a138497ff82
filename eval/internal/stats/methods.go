package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Seeds and trials are crossed samples: an outcome is a method's rate, plus an effect of the seed,
// one of the trial, and a remainder. So the variance of the mean of S seeds on D trials is
//
//	seed/S + trial/D + remainder/(S·D).
//
// The spread of the seeds' rates has the first and last terms in it, and that of the trials'
// rates the last two. Adding the two, or resampling both, would count the remainder more than
// once. Here it is taken out of the trials' part, as in a two-way analysis of variance.

// A Task holds, by method, then by training seed, whether each trial was passed.
// Every seed of every method took the same trials.
type Task [][][]bool

// An Estimate is a rate aggregated over a method's seeds, or a difference of two.
type Estimate struct {
	Value float64
	// seeds are the independent parts of its variance that the seeds' spread shows.
	seeds []component
	// weights holds, by task and method, how much of the estimate that method's rate there makes.
	tasks   []*crossing
	weights [][]float64
}

// A component is part of a variance, and the degrees of freedom with which it is known.
type component struct{ variance, freedom float64 }

// Scores are a method's mean over seeds and tasks, and the interquartile mean of all its seeds'
// rates (Agarwal et al., "Deep reinforcement learning at the edge of the statistical precipice", 2021).
type Scores struct{ Mean, IQM Estimate }

// Methods returns each method's scores on each task, and on all tasks together.
func Methods(tasks []Task) (byTask [][]Scores, overall []Scores) {
	scores := func(tasks []*crossing) (list []Scores) {
		for m := range tasks[0].rates {
			list = append(list, Scores{mean(tasks, m), interquartileMean(tasks, m)})
		}
		return list
	}
	var all []*crossing
	for t, task := range tasks {
		all = append(all, newCrossing(task))
		byTask = append(byTask, scores(all[t:t+1]))
	}
	return byTask, scores(all)
}

// A crossing is a task's outcomes, averaged each way.
type crossing struct {
	rates  [][]float64 // by method and seed
	shares [][]float64 // of a method's seeds that passed, by method and trial
	// remainders holds, by method, the last term of the variance. With one seed it cannot be told
	// from the trials' term, and stays in that.
	remainders []float64
}

func newCrossing(task Task) *crossing {
	c := &crossing{}
	for _, seeds := range task {
		s, d := float64(len(seeds)), float64(len(seeds[0]))
		rates, shares := make([]float64, len(seeds)), make([]float64, len(seeds[0]))
		for seed, passed := range seeds {
			for trial, ok := range passed {
				if ok {
					rates[seed]++
					shares[trial]++
				}
			}
			rates[seed] /= d
		}
		for trial := range shares {
			shares[trial] /= s
		}
		remainder := 0.0
		if p := stat.Mean(rates, nil); s > 1 && d > 1 {
			remainder = (p*(1-p) - stat.PopVariance(rates, nil) - stat.PopVariance(shares, nil)) / ((s - 1) * (d - 1))
		}
		c.rates, c.shares, c.remainders = append(c.rates, rates), append(c.shares, shares), append(c.remainders, remainder)
	}
	return c
}

// weigh returns the variance that the trials add to a weighted sum of the methods' rates, and
// the number of trials on which that sum is not 0.
func (c *crossing) weigh(weights []float64) (part component, telling int) {
	sums := make([]float64, len(c.shares[0]))
	for m, w := range weights {
		floats.AddScaled(sums, w, c.shares[m])
		part.variance -= w * w * c.remainders[m]
	}
	telling = floats.Count(func(x float64) bool { return math.Abs(x) > tiny }, sums)
	if d := float64(len(sums)); d > 1 {
		part = component{max(0, part.variance+stat.Variance(sums, nil)/d), d - 1}
	}
	return part, telling
}

// tiny is less than any difference of rates that is not an error of rounding.
const tiny = 1e-12

func newEstimate(tasks []*crossing) Estimate {
	e := Estimate{tasks: tasks}
	for _, t := range tasks {
		e.weights = append(e.weights, make([]float64, len(t.rates)))
	}
	return e
}

func mean(tasks []*crossing, method int) Estimate {
	e, w := newEstimate(tasks), 1/float64(len(tasks))
	for t, task := range tasks {
		rates := task.rates[method]
		e.Value, e.weights[t][method] = e.Value+w*stat.Mean(rates, nil), w
		if n := float64(len(rates)); n > 1 {
			e.seeds = append(e.seeds, component{w * w * stat.Variance(rates, nil) / n, n - 1})
		}
	}
	return e
}

// interquartileMean drops the lowest and the highest quarter of the rates, rounded down. The
// seeds' part of its variance is that of the winsorized rates (Yuen, "The two-sample trimmed t for
// unequal population variances", 1974), task by task.
func interquartileMean(tasks []*crossing, method int) Estimate {
	type score struct {
		rate float64
		task int
	}
	var all []score
	for t, task := range tasks {
		for _, rate := range task.rates[method] {
			all = append(all, score{rate, t})
		}
	}
	slices.SortStableFunc(all, func(a, b score) int { return cmp.Compare(a.rate, b.rate) })
	kept := all[len(all)/4 : len(all)-len(all)/4]
	e, n, h := newEstimate(tasks), float64(len(all)), float64(len(kept))
	for _, s := range kept {
		e.Value += s.rate / h
		e.weights[s.task][method] += 1 / h
	}
	for _, task := range tasks {
		rates := slices.Clone(task.rates[method])
		for i, rate := range rates {
			rates[i] = min(max(rate, kept[0].rate), kept[len(kept)-1].rate)
		}
		if s := float64(len(rates)); s > 1 {
			e.seeds = append(e.seeds, component{s * stat.Variance(rates, nil) * (n - 1) / (n * h * (h - 1)), (s - 1) * (h - 1) / (n - 1)})
		}
	}
	return e
}

// trialParts returns the parts of the variance that each task's trials add. It also returns the number
// of trials, and of those that tell for or against 0.
func (e Estimate) trialParts() (parts []component, trials, telling int) {
	for i, task := range e.tasks {
		part, n := task.weigh(e.weights[i])
		parts, trials, telling = append(parts, part), trials+len(task.shares[0]), telling+n
	}
	return parts, trials, telling
}

// errorOf returns the distribution of an error whose variance has these parts, with Satterthwaite's
// degrees of freedom, and how far it reaches in an interval. That is 0 if nothing varies.
func errorOf(parts []component) (t distuv.StudentsT, reach float64) {
	var variance, doubt float64
	for _, p := range parts {
		if p.variance > tiny*tiny {
			variance, doubt = variance+p.variance, doubt+p.variance*p.variance/p.freedom
		}
	}
	if variance == 0 {
		return t, 0
	}
	t = distuv.StudentsT{Sigma: math.Sqrt(variance), Nu: variance * variance / doubt}
	return t, t.Quantile(1 - Alpha/2)
}

// Rate returns a method's rate with its interval: Wilson's, for the number of independent trials
// that would leave the rate as uncertain.
func (e Estimate) Rate() Rate {
	parts, trials, _ := e.trialParts()
	// Pooling the two would let the many trials hide how little a few seeds say.
	_, bySeeds := errorOf(e.seeds)
	_, byTrials := errorOf(parts)
	rate, n := min(e.Value, 1), float64(trials)
	if sigma := math.Hypot(bySeeds, byTrials) / z; sigma > 0 && rate > 0 && rate < 1 {
		n = rate * (1 - rate) / (sigma * sigma)
	}
	return RateOfSample(rate, n)
}

// Minus returns the difference from another method's estimate on the same tasks, with its
// interval, and the p-value of the test that it is 0. Where only the seeds vary, that is Welch's.
func (e Estimate) Minus(other Estimate) (difference Rate, p float64) {
	d := newEstimate(e.tasks)
	d.Value, d.seeds = e.Value-other.Value, slices.Concat(e.seeds, other.seeds)
	for i := range d.weights {
		floats.SubTo(d.weights[i], e.weights[i], other.weights[i])
	}
	parts, trials, telling := d.trialParts()
	t, reach := errorOf(append(parts, d.seeds...))
	// It may be luck that every trial that parts them goes one way, or that nothing varies.
	p = min(1, math.Exp2(float64(1-telling)))
	if reach > 0 {
		p = max(p, 2*t.Survival(math.Abs(d.Value)))
	} else {
		_, reach = Wilson(0, trials)
	}
	if math.Abs(d.Value) < tiny {
		d.Value, p = 0, 1
	}
	return Rate{d.Value, max(d.Value-reach, -1), min(d.Value+reach, 1)}, p
}
