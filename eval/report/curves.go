package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/plot/plotter"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/trainrun"
)

// plot returns the learning curves. Every method of the section is on the same axes.
func (t *training) plot() []*figure {
	// Runs without validations still have the results of their training games.
	wins, cards, games := trainrun.ValidationWinRate, trainrun.ValidationCards, "validation"
	winRate := rateLabel("win rate", t.passShare)
	if !slices.ContainsFunc(t.Methods, func(m *method) bool { return m.lastRates() != nil }) {
		wins, cards, games, winRate = trainrun.TrainWinRate, trainrun.TrainCards, "training", "win rate"
		if deals.KindOf(t.Deals) == deals.KindScreened {
			winRate += " on screened deals"
		}
	}
	var figures []*figure
	for _, spec := range []struct{ title, file, x, y, yLabel string }{
		{"Win rate by steps", "-win-rate", trainrun.Steps, wins, winRate},
		{"Win rate by time", "-time", trainrun.Seconds, wins, winRate},
		{"Cards home by steps", "-cards", trainrun.Steps, cards, "cards home"},
	} {
		p := newPlot(spec.x, spec.yLabel)
		var names legend
		var ends []plotter.XY
		for _, m := range t.Methods[:min(len(t.Methods), maxEntrants)] {
			curves := m.curves(spec.x, spec.y)
			for _, curve := range curves {
				p.Add(stroke(m.colour.alpha(0x50), 0.6, curve...))
			}
			if mean := meanCurve(curves); len(mean) > 0 {
				end := mean[len(mean)-1]
				p.Add(stroke(m.colour, 1.6, mean...), dot(m.colour, false, end.X, end.Y))
				names.add(m.Name, m.colour)
				ends = append(ends, end)
			}
		}
		if p.X.Min > p.X.Max {
			continue
		}
		last := cmp.Or(p.X.Max, 1)
		fit(&p.X, 0, last, last, short)
		if spec.y == wins {
			fitRates(&p.Y, p.Y.Min, p.Y.Max)
		} else {
			fit(&p.Y, p.Y.Min, p.Y.Max, math.Inf(1), func(cards float64) string { return digits(cards, 6) })
		}
		p.Add(names.at(aligned(ends, p)))
		figures = append(figures, newFigure(spec.title, "Each seed and their mean, on "+games+" deals.", t.Slug+spec.file, p, names))
	}
	return figures
}

// curves returns two columns of each run that has them, with x strictly rising.
func (m *method) curves(x, y string) (curves []plotter.XYs) {
	// No count or rate is this large, and it keeps the axes' arithmetic finite.
	const most = 1e18
	for _, run := range m.Runs {
		var curve plotter.XYs
		xs, ys := run.metrics.Series(x, y)
		for i := range xs {
			if xs[i] >= 0 && ys[i] >= 0 && max(xs[i], ys[i]) < most && (curve == nil || xs[i] > curve[len(curve)-1].X) {
				curve = append(curve, plotter.XY{X: xs[i], Y: ys[i]})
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
