package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// An uncertainty is how far an [Estimate] may be off, by the choice of seeds and of trials.
type uncertainty struct {
	// seeds is the distribution of the seeds' error. Its Sigma is 0 if they do not vary.
	seeds distuv.StudentsT
	// seen is the variance that the trials add, going by their spread. That misses the rare trials
	// that were not drawn. below and above allow for those: they are the variances that the two
	// ends of the trials' score interval imply.
	seen, below, above float64
	// telling counts those of the trials that tell for or against 0.
	trials, telling int
}

func (e Estimate) uncertainty() uncertainty {
	u := uncertainty{seeds: satterthwaite(e.seeds)}
	for i, task := range e.tasks {
		u.addTrials(task, e.weights[i], e.counted[i])
	}
	return u
}

// satterthwaite returns the distribution of an error whose variance has these parts.
func satterthwaite(parts []component) distuv.StudentsT {
	var variance, doubt float64
	for _, p := range parts {
		variance, doubt = variance+p.variance, doubt+p.variance*p.variance/p.freedom
	}
	if variance == 0 {
		return distuv.StudentsT{Nu: 1}
	}
	return distuv.StudentsT{Sigma: math.Sqrt(variance), Nu: variance * variance / doubt}
}

// addTrials adds what a task's trials leave uncertain of a weighted sum of the methods' rates,
// less the variance that is counted already.
func (u *uncertainty) addTrials(task *crossing, weights []float64, counted float64) {
	var sample Sample
	sums := make([]float64, len(task.shares[0]))
	for m, w := range weights {
		floats.AddScaled(sums, w, task.shares[m])
		sample.Least += min(w, 0)
		sample.Most += max(w, 0)
	}
	for _, sum := range sums {
		sample.Add(sum, 1)
	}
	mean := sample.Mean()
	below, above := (mean.Value-mean.Low)/z, (mean.High-mean.Value)/z
	u.below += max(0, below*below-counted)
	u.above += max(0, above*above-counted)
	if len(sums) > 1 {
		u.seen += max(0, stat.Variance(sums, nil)/float64(len(sums))-counted)
	}
	u.trials += len(sums)
	u.telling += floats.Count(func(x float64) bool { return math.Abs(x) > tiny }, sums)
}

// reach returns how far an interval reaches if the trials add this variance. The seeds' reach and
// the trials' are found apart and added in quadrature, since pooling their degrees of freedom
// would let the many trials hide how little a few seeds say.
func (u *uncertainty) reach(variance float64) float64 {
	return math.Hypot(u.seeds.Quantile(1-Alpha/2), z*math.Sqrt(variance))
}

// level returns what [Alpha] would have to be for the interval to reach just so far.
func (u *uncertainty) level(distance, variance float64) float64 {
	trials := distuv.Normal{Sigma: math.Sqrt(variance)}
	if u.seeds.Sigma == 0 {
		return 2 * trials.CDF(-distance)
	}
	bySeeds := bisect(0, distance, func(x float64) bool {
		return math.Hypot(x, trials.Quantile(u.seeds.Survival(x))) > distance
	})
	return 2 * u.seeds.Survival(bySeeds)
}

// Rate returns a method's rate with its interval: Wilson's, for the number of independent trials
// that would leave the rate as uncertain, and no narrower than the trials alone require.
func (e Estimate) Rate() Rate {
	u := e.uncertainty()
	rate, n := min(e.Value, 1), float64(u.trials)
	if sigma := u.reach(u.seen) / z; sigma > tiny && rate > 0 && rate < 1-tiny {
		n = rate * (1 - rate) / (sigma * sigma)
	}
	r := RateOfSample(rate, n)
	r.Low = max(0, min(r.Low, rate-z*math.Sqrt(u.below)))
	r.High = min(1, max(r.High, rate+z*math.Sqrt(u.above)))
	return r
}

// Minus returns the difference from another method's estimate on the same tasks, with its
// interval, and the p-value of the test that it is 0. Where only the seeds vary, that is Welch's.
// If p is below [Alpha], the interval excludes 0.
func (e Estimate) Minus(other Estimate) (difference Rate, p float64) {
	d := newEstimate(e.tasks)
	d.Value, d.seeds = e.Value-other.Value, slices.Concat(e.seeds, other.seeds)
	for i := range d.weights {
		floats.SubTo(d.weights[i], e.weights[i], other.weights[i])
	}
	floats.AddTo(d.counted, e.counted, other.counted)
	u := d.uncertainty()
	below, above := max(u.seen, u.below), max(u.seen, u.above)
	switch {
	case d.Value > tiny:
		p = u.level(d.Value, below)
	case d.Value < -tiny:
		p = u.level(-d.Value, above)
	default:
		d.Value, p = 0, 1
	}
	// It may be luck that every trial that parts them goes one way.
	p = min(1, max(p, math.Exp2(float64(1-u.telling))))
	return Rate{d.Value, max(d.Value-u.reach(below), -1), min(d.Value+u.reach(above), 1)}, p
}
