package stats

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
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
	// counted holds, by task, the remainder that is in the seeds' parts already.
	counted []float64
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

func newEstimate(tasks []*crossing) Estimate {
	e := Estimate{tasks: tasks, counted: make([]float64, len(tasks))}
	for _, t := range tasks {
		e.weights = append(e.weights, make([]float64, len(t.rates)))
	}
	return e
}

// addSeeds adds what the spread of a method's seeds on task t shows. If they tie, as they often
// do by chance where wins are rare, it shows nothing, and the remainder stays in the trials' part.
func (e *Estimate) addSeeds(t, method int, part component) {
	if part.variance > tiny*tiny {
		w := e.weights[t][method]
		e.seeds = append(e.seeds, part)
		e.counted[t] += w * w * e.tasks[t].remainders[method]
	}
}

func mean(tasks []*crossing, method int) Estimate {
	e, w := newEstimate(tasks), 1/float64(len(tasks))
	for t, task := range tasks {
		rates := task.rates[method]
		e.Value, e.weights[t][method] = e.Value+w*stat.Mean(rates, nil), w
		if n := float64(len(rates)); n > 1 {
			e.addSeeds(t, method, component{w * w * stat.Variance(rates, nil) / n, n - 1})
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
	for t, task := range tasks {
		rates := slices.Clone(task.rates[method])
		for i, rate := range rates {
			rates[i] = min(max(rate, kept[0].rate), kept[len(kept)-1].rate)
		}
		if s := float64(len(rates)); s > 1 {
			e.addSeeds(t, method, component{s * stat.Variance(rates, nil) * (n - 1) / (n * h * (h - 1)), (s - 1) * (h - 1) / (n - 1)})
		}
	}
	return e
}
