package stats

import (
	"math"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/stat"
)

// BootstrapMean returns the mean of a sample of whole numbers that has least+i counts[i] times,
// with the percentile interval of the bootstrap.
//
// It draws no resamples. The sum of a resample of n is distributed as the sample convolved with
// itself n times, whose Fourier transform is the sample's to the power n.
func BootstrapMean(least int, counts []int) Rate {
	n, sum := 0, 0
	values, weights := make([]float64, len(counts)), make([]float64, len(counts))
	for i, c := range counts {
		n, sum, values[i], weights[i] = n+c, sum+i*c, float64(i), float64(c)
	}
	// The transform wraps the sums around. By Bernstein's inequality, under 1e-6 of them lie further
	// than reach from the sample's own.
	reach := 6*math.Sqrt(float64(n)*stat.PopVariance(values, weights)) + 10*float64(len(counts))
	size := 1 << bits.Len(uint(2*reach))
	chances := make([]float64, size)
	for i, c := range counts {
		chances[i] = float64(c) / float64(n)
	}
	fft := fourier.NewFFT(size)
	transform := fft.Coefficients(nil, chances)
	for i, c := range transform {
		transform[i] = cmplx.Pow(c, complex(float64(n), 0))
	}
	fft.Sequence(chances, transform)

	mean := func(sum int) float64 { return float64(sum+least*n) / float64(n) }
	percentile := func(step int) float64 {
		s := sum - step*(size/2-1)
		for tail := 0.0; ; s += step {
			if tail += chances[s&(size-1)] / float64(size); tail > Alpha/2 {
				return mean(s)
			}
		}
	}
	return Rate{mean(sum), percentile(1), percentile(-1)}
}
