package report

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// fit gives an axis the round range that just holds least to most, with ticks labelled by format.
// No end passes 0 or limit, and a range of nothing is widened.
func fit(axis *plot.Axis, least, most, limit float64, format func(float64) string) {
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

func fitRates(axis *plot.Axis, least, most float64) {
	fit(axis, least, most, max(most, 1), func(rate float64) string { return digits(100*rate, 6) + "%" })
}

// short writes a number to three digits, as in "1.25M" and "0.004".
func short(x float64) string {
	units := []string{"", "k", "M", "G", "T"}
	for x >= 999.5 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	return digits(x, 3) + units[0]
}

// digits writes x to so many significant digits, without an exponent or trailing zeros.
func digits(x float64, n int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', n, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
