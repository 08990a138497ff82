package stats

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Sample holds observations of a quantity that can only lie from Least to Most.
type Sample struct {
	Least, Most float64
	// values are distinct and in order, and counts says how often each was seen.
	values, counts []float64
}

// Add counts n observations of a value.
func (s *Sample) Add(value float64, n int) {
	i, found := slices.BinarySearch(s.values, value)
	if !found {
		s.values, s.counts = slices.Insert(s.values, i, value), slices.Insert(s.counts, i, 0)
	}
	s.counts[i] += float64(n)
}

// Mean returns the sample's mean with its score interval, which holds each m that is within z
// standard errors of that mean. The error is not the sample's own, but that of the likeliest
// distribution whose mean is m, which may give a chance to Least or Most though neither was seen.
// So the interval allows for rare values that the sample missed, and always has a width.
//
// For values of 0 and 1 it is the interval of [RateOf], and for -1, 0 and 1 it is Tango's.
func (s *Sample) Mean() Rate {
	mean := stat.Mean(s.values, s.counts)
	low := min(s.scoreLimit(mean, s.Least), s.rareLimit(mean, 1))
	high := max(s.scoreLimit(mean, s.Most), s.rareLimit(mean, -1))
	return Rate{mean, low, high}
}

// rareLimit corrects the interval as [wilsonLow] does. If only a few values lie on one side of the
// mean (1 for above, -1 for below), it returns the mean with their share at its lowest.
func (s *Sample) rareLimit(mean, side float64) float64 {
	var k, excess float64
	for i, x := range s.values {
		if side*(x-mean) > tiny {
			k, excess = k+s.counts[i], excess+s.counts[i]*(x-mean)
		}
	}
	if k == 0 || k > few {
		return mean
	}
	n := floats.Sum(s.counts)
	rare, rest := mean+excess/k, mean-excess/(n-k)
	return rest + wilsonLow(k, n)*(rare-rest)
}

// scoreLimit returns the end of the interval that lies between the mean and a bound.
//
// The likeliest distribution with mean m divides the share of each value x by 1+λ(x-m) (Owen,
// "Empirical likelihood ratio confidence intervals for a single functional", 1988). λ is the root of
// the sum below or, if that is nearer to 0, 1/(m-bound), and then the bound gets the chance that is
// left. Its variance is (mean-m)/λ, so the test rejects m if λ lies beyond z²/(n(mean-m)).
func (s *Sample) scoreLimit(mean, bound float64) float64 {
	n := floats.Sum(s.counts)
	return bisect(mean, bound, func(m float64) bool {
		critical, sum := z*z/(n*(mean-m)), 0.0
		for i, x := range s.values {
			sum += s.counts[i] * (x - m) / (1 + critical*(x-m))
		}
		return critical*(m-bound) < 1 && critical*sum > 0
	})
}

// bisect returns the point between from and to at which beyond turns true.
func bisect(from, to float64, beyond func(float64) bool) float64 {
	for range 60 {
		if middle := (from + to) / 2; beyond(middle) {
			to = middle
		} else {
			from = middle
		}
	}
	return from
}
