package chart

import (
	"math"

	"gonum.org/v1/plot"

	"github.com/patience/patience/internal/table"
)

// Fit gives an axis the round range that just holds least to most, with ticks labelled by format.
// No end passes 0 or limit, and a range of nothing is widened.
func Fit(axis *plot.Axis, least, most, limit float64, format func(float64) string) {
	const slack = 1e-9 // of a step, for errors of rounding
	if most-least <= most*slack {
		margin := min(limit, max(most, 1)) / 100
		least, most = max(least-margin, 0), min(most+margin, limit)
	}
	step := roundStep((most - least) / 5)
	axis.Min, axis.Max = step*math.Floor(least/step+slack), min(step*math.Ceil(most/step-slack), limit)
	var marks plot.ConstantTicks
	for i := math.Round(axis.Min / step); i*step <= axis.Max+slack*step; i++ {
		marks = append(marks, plot.Tick{Value: min(i*step, axis.Max), Label: format(i * step)})
	}
	axis.Tick.Marker = marks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is not below x.
func roundStep(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	for _, times := range []float64{1, 2, 5} {
		if times*unit >= x {
			return times * unit
		}
	}
	return 10 * unit
}

// FitRates is [Fit] for shares, which it labels as percentages.
func FitRates(axis *plot.Axis, least, most float64) {
	Fit(axis, least, most, max(most, 1), func(rate float64) string { return table.Digits(100*rate, 6) + "%" })
}

// FitDecades widens an axis whose values are logarithms to whole powers of ten, and labels it with those.
func FitDecades(axis *plot.Axis) {
	const mostTicks = 8
	axis.Min, axis.Max = math.Floor(axis.Min), math.Floor(axis.Max)+1
	var decades plot.ConstantTicks
	for x := axis.Min; x <= axis.Max; x += math.Ceil((axis.Max - axis.Min) / mostTicks) {
		decades = append(decades, plot.Tick{Value: x, Label: table.Short(math.Pow(10, x))})
	}
	axis.Tick.Marker = decades
}
