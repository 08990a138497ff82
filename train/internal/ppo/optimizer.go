package ppo

import (
	"errors"
	"math"
)

var errDiverged = errors.New("the gradient is NaN or infinite; try a lower learning_rate")

// adam is the optimizer of Kingma and Ba, "Adam: a method for stochastic
// optimization" (2015).
type adam struct {
	mean, square []float32
	steps        int64
}

const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
	// tiny is added to the moments of a dead unit's weights, which would otherwise
	// decay into the denormal numbers, where arithmetic is slow.
	tiny = 1e-30
)

// step moves params against sum, the total of n gradients, whose mean it first
// shortens to maxNorm. If that is not finite, it changes nothing.
func (a *adam) step(params, sum []float32, n int, maxNorm, rate float64) error {
	norm := 0.0
	for _, g := range sum {
		norm += float64(g) * float64(g)
	}
	norm = math.Sqrt(norm) / float64(n)
	if math.IsNaN(norm) || math.IsInf(norm, 0) {
		return errDiverged
	}
	scale := float32(min(1, maxNorm/norm) / float64(n))

	a.steps++
	t := float64(a.steps)
	size := float32(rate * math.Sqrt(1-math.Pow(beta2, t)) / (1 - math.Pow(beta1, t)))
	for i, g := range sum {
		g *= scale
		mean := beta1*a.mean[i] + (1-beta1)*g + tiny
		square := beta2*a.square[i] + (1-beta2)*g*g + tiny
		a.mean[i], a.square[i] = mean, square
		params[i] -= size * mean / (float32(math.Sqrt(float64(square))) + epsilon)
	}
	return nil
}
