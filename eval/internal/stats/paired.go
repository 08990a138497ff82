package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Power is the chance of finding a difference that [Paired.Needed] plans for.
const Power = 0.8

// Paired counts N trials that A and B both took, and those that only one passed.
type Paired struct{ N, OnlyA, OnlyB int }

// Add counts a trial, by whether each passed it.
func (p *Paired) Add(a, b bool) {
	p.N++
	if a && !b {
		p.OnlyA++
	} else if b && !a {
		p.OnlyB++
	}
}

// Difference returns A's rate less B's.
func (p Paired) Difference() float64 { return float64(p.OnlyA-p.OnlyB) / float64(p.N) }

// Interval returns the score interval of the difference (Tango, "Equivalence test
// and confidence interval for the difference in proportions for the paired-sample
// design", 1998). Unlike Wald's, it holds when few trials differ, or none.
func (p Paired) Interval() (low, high float64) {
	s := Sample{Least: -1, Most: 1}
	s.Add(-1, p.OnlyB)
	s.Add(0, p.N-p.OnlyA-p.OnlyB)
	s.Add(1, p.OnlyA)
	mean := s.Mean()
	return mean.Low, mean.High
}

// McNemar returns the p-value of McNemar's exact test that the rates are equal.
func (p Paired) McNemar() float64 {
	if p.OnlyA == p.OnlyB {
		return 1
	}
	differing := distuv.Binomial{N: float64(p.OnlyA + p.OnlyB), P: 0.5}
	return min(1, 2*differing.CDF(float64(min(p.OnlyA, p.OnlyB))))
}

// Needed returns about how many fresh trials McNemar's test at level alpha needs
// to find, with chance [Power], a difference as large as the one seen; 0 if none
// was. It is the formula of Connor, "Sample size for testing differences in
// proportions for the paired-sample design", 1987, with a continuity correction
// for the exact test, rounded up to two digits.
func (p Paired) Needed(alpha float64) float64 {
	d, differing := math.Abs(p.Difference()), float64(p.OnlyA+p.OnlyB)/float64(p.N)
	if d == 0 {
		return 0
	}
	quantile := distuv.UnitNormal.Quantile
	root := (quantile(1-alpha/2)*math.Sqrt(differing) + quantile(Power)*math.Sqrt(differing-d*d)) / d
	// Below this many, not even a clean sweep is significant.
	least := 1 - math.Log2(alpha)
	n := max(root*root+1/d, least)
	unit := math.Pow10(max(0, int(math.Log10(n))-1))
	return math.Ceil(n/unit) * unit
}

// Holm returns the p-values adjusted for there being several (Holm, "A simple
// sequentially rejective multiple test procedure", 1979).
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	adjusted := make([]float64, len(p))
	most := 0.0
	for rank, i := range order {
		most = max(most, float64(len(p)-rank)*p[i])
		adjusted[i] = min(1, most)
	}
	return adjusted
}
