package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the level of the tests, and one less the intervals' coverage.
const Alpha = 0.05

// tiny is less than any difference of rates that is not an error of rounding.
const tiny = 1e-12

var z = distuv.UnitNormal.Quantile(1 - Alpha/2)

// few is the greatest count of rare outcomes for which a score test's normal approximation fails.
const few = 3

// wilsonLow returns the low end of the score interval of a rate of k in n (Wilson, "Probable
// inference, the law of succession, and statistical inference", 1927).
//
// For a k of up to [few] that end is too high, and coverage falls to 84%. There it is the exact
// one-sided bound, as Brown, Cai and DasGupta advise with Poisson's approximation to it
// ("Interval estimation for a binomial proportion", 2001).
func wilsonLow(k, n float64) float64 {
	switch {
	case k <= 0:
		return 0
	case math.Round(k) <= few:
		return distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(Alpha)
	}
	return (k + z*z/2 - z*math.Sqrt(k*(n-k)/n+z*z/4)) / (n + z*z)
}

// A Rate is an estimate of a rate, or of a difference of two, with its interval.
type Rate struct{ Value, Low, High float64 }

// RateOf returns the rate of k in n, with Wilson's interval.
func RateOf(k, n int) Rate {
	return Rate{float64(k) / float64(n), wilsonLow(float64(k), float64(n)), 1 - wilsonLow(float64(n-k), float64(n))}
}

// RateOfSample returns a rate that is as uncertain as one of n independent trials, with Wilson's interval.
func RateOfSample(rate, n float64) Rate {
	return Rate{rate, wilsonLow(rate*n, n), 1 - wilsonLow((1-rate)*n, n)}
}

// Minus returns r less an independent estimate, with each variance recovered from an interval's
// end. Of two of Wilson's intervals, that is method 10 of Newcombe, "Interval estimation for the
// difference between independent proportions", 1998.
func (r Rate) Minus(other Rate) Rate {
	value := r.Value - other.Value
	return Rate{value, value - math.Hypot(r.Value-r.Low, other.High-other.Value), value + math.Hypot(r.High-r.Value, other.Value-other.Low)}
}

// Times returns the product of the rate r and an independent estimate. Each end of
// its interval lies as far from the product as the two factors' errors on that side,
// added in quadrature. This is the delta method with each variance recovered from
// an interval's end, which keeps Wilson's lopsidedness near 0 and 1.
func (r Rate) Times(other Rate) Rate {
	if other.Value < 0 {
		negated := r.Times(Rate{-other.Value, -other.High, -other.Low})
		return Rate{-negated.Value, -negated.High, -negated.Low}
	}
	value := r.Value * other.Value
	below := math.Hypot((r.Value-r.Low)*other.Value, r.Value*(other.Value-other.Low))
	above := math.Hypot((r.High-r.Value)*other.Value, r.Value*(other.High-other.Value))
	// The factors' low ends limit the product's, so that it is above 0 where both of them are.
	return Rate{value, max(value-below, min(r.Low*other.Low, r.High*other.Low)), min(value+above, 1)}
}
