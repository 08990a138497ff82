package report

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
)

func stroke(c color.Color, width vg.Length, points ...plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: c, Width: width}}
}

func dot(c color.Color, hollow bool, x, y float64) *plotter.Scatter {
	style := draw.GlyphStyle{Color: c, Radius: 2.6, Shape: draw.CircleGlyph{}}
	if hollow {
		style.Shape = ring{}
	}
	return &plotter.Scatter{XYs: plotter.XYs{{X: x, Y: y}}, GlyphStyle: style}
}

// A ring is a hollow dot that hides the line behind it.
type ring struct{}

func (ring) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: style.Color, Radius: style.Radius + 0.4, Shape: draw.CircleGlyph{}}, at)
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: style.Radius - 0.8, Shape: draw.CircleGlyph{}}, at)
}

func (s *section) plot() []*figure {
	const rowHeight = 4.5 * vg.Millimeter
	figures := []*figure{{
		Title: "Win rate", Caption: "With Wilson's 95% interval.", file: s.Slug + "-win-rate",
		plot: s.winRatePlot(), height: max(figureHeight, rowHeight*vg.Length(min(len(s.Players), 100)+3)),
	}, {
		Title: "Strength against time", Caption: "Time depends on the machine that played.",
		file: s.Slug + "-time", plot: s.timePlot(), height: figureHeight,
	}}
	if slices.ContainsFunc(s.Players, func(p *player) bool { return !p.Solver }) {
		figures = append(figures, &figure{
			Title: "Cards home", Caption: "The share of games that reach at least so many.",
			file: s.Slug + "-cards", plot: s.cardsPlot(), height: figureHeight,
		})
	}
	return figures
}

// rateLabel returns the label of an axis of rates. A plot is also saved apart from
// the page's notes, so it says itself when its deals are screened.
func rateLabel(label string, passShare float64) string {
	if passShare == 0 {
		return label
	}
	return label + " on screened deals\n(" + table.Percent(passShare).Text + " of shuffles)"
}

func (s *section) topRate() float64 {
	return slices.MaxFunc(s.Players, func(a, b *player) int { return cmp.Compare(a.CIHigh, b.CIHigh) }).CIHigh
}

func (s *section) winRatePlot() *plot.Plot {
	p := newPlot(rateLabel("win rate", s.PassShare()), "")
	var names plot.ConstantTicks
	var rates labels
	for i, player := range s.Players {
		y := -float64(i)
		p.Add(stroke(player.Colour.alpha(0x30), 9, plotter.XY{Y: y}, plotter.XY{X: player.WinRate, Y: y}),
			stroke(player.Colour, 1.4, plotter.XY{X: player.CILow, Y: y}, plotter.XY{X: player.CIHigh, Y: y}),
			dot(player.Colour, player.Thoughtful, player.WinRate, y))
		names = append(names, plot.Tick{Value: y, Label: plotLabel(player.Label())})
		rates = append(rates, label{player.CIHigh, y, table.Percent(player.WinRate).Text, player.Colour})
	}
	p.Add(rates)
	rateAxis(&p.X, s.topRate())
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5-float64(len(s.Players)), 0.5, names
	return p
}

func (s *section) timePlot() *plot.Plot {
	// A logarithmic axis has no place for an imported game's time of zero.
	const leastMs = 1e-3
	p := newPlot("milliseconds a game", rateLabel("win rate", s.PassShare()))
	var names labels
	for _, player := range s.Players {
		x := math.Log10(max(player.MsPerEpisode, leastMs))
		p.Add(stroke(player.Colour, 1, plotter.XY{X: x, Y: player.CILow}, plotter.XY{X: x, Y: player.CIHigh}), dot(player.Colour, player.Thoughtful, x, player.WinRate))
		names = append(names, label{x, player.WinRate, plotLabel(player.Label()), player.Colour})
	}
	p.Add(names)
	p.X.Min, p.X.Max = math.Floor(p.X.Min), math.Floor(p.X.Max)+1
	var decades plot.ConstantTicks
	for x := p.X.Min; x <= p.X.Max; x++ {
		decades = append(decades, plot.Tick{Value: x, Label: short(math.Pow(10, x))})
	}
	p.X.Tick.Marker = decades
	rateAxis(&p.Y, s.topRate())
	return p
}

func (s *section) cardsPlot() *plot.Plot {
	p := newPlot("cards home", rateLabel("share of games", s.PassShare()))
	all := s.Game.NumCards()
	var names labels
	for _, player := range s.Players {
		// The solver plays no card unless it wins.
		if player.Solver {
			continue
		}
		shares := player.atLeast(all)
		curve := stroke(player.Colour, 1.3, shares...)
		curve.StepStyle = plotter.PreStep
		p.Add(curve)
		names = append(names, label{float64(all), shares[all].Y, plotLabel(player.Label()), player.Colour})
	}
	p.Add(names)
	var quarters plot.ConstantTicks
	for i := range 5 {
		cards := float64(all * i / 4)
		quarters = append(quarters, plot.Tick{Value: cards, Label: short(cards)})
	}
	p.X.Tick.Marker = quarters
	rateAxis(&p.Y, 1)
	return p
}

// atLeast returns, for 0 to all cards, the share of games with so many home or more.
func (p *player) atLeast(all int) plotter.XYs {
	shares, games := make(plotter.XYs, all+1), 0
	for cards := all; cards >= 0; cards-- {
		games += p.ended[cards]
		shares[cards] = plotter.XY{X: float64(cards), Y: float64(games) / float64(p.Episodes)}
	}
	return shares
}

func (t *training) plot() []*figure {
	// Runs without validations still have the results of their training games.
	wins, cards, games := trainrun.ValidationWinRate, trainrun.ValidationCards, "validation"
	if !slices.ContainsFunc(t.Methods, func(m *method) bool { return m.Summary().Validated > 0 }) {
		wins, cards, games = trainrun.TrainWinRate, trainrun.TrainCards, "training"
	}
	winRate := "win rate"
	if games == "validation" {
		winRate = rateLabel(winRate, t.PassShare())
	} else if deals.KindOf(t.Deals) == deals.KindScreened {
		winRate += " on screened deals"
	}
	var figures []*figure
	for _, f := range []struct{ title, file, x, y, yLabel string }{
		{"Win rate by steps", "-win-rate", trainrun.Steps, wins, winRate},
		{"Win rate by time", "-time", trainrun.Seconds, wins, winRate},
		{"Cards home by steps", "-cards", trainrun.Steps, cards, "cards home"},
	} {
		p := newPlot(f.x, f.yLabel)
		var names labels
		for _, m := range t.Methods {
			curves := m.curves(f.x, f.y)
			for _, curve := range curves {
				p.Add(stroke(m.Colour.alpha(0x60), 0.6, curve...))
			}
			if mean := meanCurve(curves); len(mean) > 0 {
				end := mean[len(mean)-1]
				p.Add(stroke(m.Colour, 1.6, mean...), dot(m.Colour, false, end.X, end.Y))
				names = append(names, label{end.X, end.Y, plotLabel(m.Name), m.Colour})
			}
		}
		if p.X.Min > p.X.Max {
			continue
		}
		p.Add(names)
		p.X.Min, p.X.Max, p.X.Tick.Marker = 0, cmp.Or(max(p.X.Max, 0), 1), ticks(short)
		p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, max(p.Y.Max, 0.001), ticks(short)
		if f.y == wins {
			rateAxis(&p.Y, p.Y.Max)
		}
		figures = append(figures, &figure{
			Title: f.title, Caption: "Each seed and their mean, on " + games + " deals.",
			file: t.Slug + f.file, plot: p, height: figureHeight,
		})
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
