package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
)

// A Series is one column of the metrics of some runs, such as a method's seeds.
type Series struct {
	Colour Colour
	Runs   []*trainrun.Metrics
	Column string
}

// Learning plots each run of each series with its measured points, and their mean, against the column x.
// With log set, x has a logarithmic axis, on which 0 has no place. The values are shares if rates is set.
// It returns each mean, which is nil for a series with no point.
func Learning(x, yLabel string, rates, log bool, all []Series) (p *plot.Plot, means []plotter.XYs) {
	p, means = New(x, yLabel), make([]plotter.XYs, len(all))
	for i, s := range all {
		curves := s.curves(x, log)
		for _, curve := range curves {
			marks := Dot(s.Colour, false, 0, 0)
			marks.XYs, marks.Radius = curve, 1.4
			p.Add(Stroke(s.Colour.Alpha(0x50), 0.6, curve...), marks)
		}
		if means[i] = meanCurve(curves); means[i] != nil {
			p.Add(Stroke(s.Colour, 1.2, means[i]...))
		}
	}
	if p.X.Min > p.X.Max { // nothing has been measured
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 0, 0, 1
	}
	if last := cmp.Or(p.X.Max, 1); log {
		FitDecades(&p.X)
	} else {
		Fit(&p.X, 0, last, last, table.Short)
	}
	if rates {
		FitRates(&p.Y, p.Y.Min, p.Y.Max)
	} else {
		Fit(&p.Y, p.Y.Min, p.Y.Max, math.Inf(1), func(y float64) string { return table.Digits(y, 6) })
	}
	return p, means
}

// curves returns the column of each run that has it against x, with x strictly rising.
func (s *Series) curves(x string, log bool) (curves []plotter.XYs) {
	// No count or rate is this large, and it keeps the axes' arithmetic finite.
	const most = 1e18
	for _, run := range s.Runs {
		var curve plotter.XYs
		xs, ys := run.Series(x, s.Column)
		for i := range xs {
			point := plotter.XY{X: xs[i], Y: ys[i]}
			if log {
				point.X = math.Log10(xs[i])
			}
			if xs[i] >= 0 && ys[i] >= 0 && max(xs[i], ys[i], -point.X) < most && (curve == nil || point.X > curve[len(curve)-1].X) {
				curve = append(curve, point)
			}
		}
		if curve != nil {
			curves = append(curves, curve)
		}
	}
	return curves
}

// meanCurve averages the curves over the range that all of them cover, so that the
// mean never jumps where one ends.
func meanCurve(curves []plotter.XYs) (mean plotter.XYs) {
	from, to := math.Inf(-1), math.Inf(1)
	var at []float64
	fits := make([]interp.Predictor, len(curves))
	for i, curve := range curves {
		var xs, ys []float64
		for _, point := range curve {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
		from, to, at = max(from, xs[0]), min(to, xs[len(xs)-1]), append(at, xs...)
		fits[i] = interp.Constant(ys[0])
		if fit := new(interp.PiecewiseLinear); len(xs) > 1 && fit.Fit(xs, ys) == nil {
			fits[i] = fit
		}
	}
	slices.Sort(at)
	for _, x := range slices.Compact(at) {
		if x < from || x > to {
			continue
		}
		sum := 0.0
		for _, fit := range fits {
			sum += fit.Predict(x)
		}
		mean = append(mean, plotter.XY{X: x, Y: sum / float64(len(fits))})
	}
	return mean
}
