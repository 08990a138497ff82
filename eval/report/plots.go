package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
)

// maxEntrants is the most that a section plots, tests and shows the games of. Its tables have all.
const maxEntrants = 100

func (s *section) plotted() []*entrant { return s.entrants[:min(len(s.entrants), maxEntrants)] }

func (s *section) plot() []*figure {
	figures := []*figure{s.winRateFigure(), s.timeFigure()}
	if slices.ContainsFunc(s.plotted(), func(e *entrant) bool { return !e.lead().Solver }) {
		figures = append(figures, s.cardsFigure())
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

func (s *section) winRateFigure() *figure {
	const rowHeight = 2.6 * chart.FontSize
	p := chart.New(rateLabel("win rate", s.passShare()), "")
	var names legend
	var rates labels
	for i, e := range s.plotted() {
		y := -float64(i)
		p.Add(chart.Stroke(e.colour, 1.4, plotter.XY{X: e.rate.Low, Y: y}, plotter.XY{X: e.rate.High, Y: y}), chart.Dot(e.colour, e.lead().Thoughtful, e.rate.Value, y))
		names.add(e.label(), e.colour, plotter.XY{Y: y})
		rates = append(rates, label{e.rate.High, y, table.Percent(e.rate.Value).Text, e.colour})
	}
	p.Add(rates, rowNames(names))
	chart.FitRates(&p.X, p.X.Min, p.X.Max)
	for i, e := range s.plotted() { // a line leads the eye from each name to its interval
		p.Add(chart.Stroke(e.colour.Alpha(0x48), 0.5, plotter.XY{X: p.X.Min, Y: -float64(i)}, plotter.XY{X: e.rate.Low, Y: -float64(i)}))
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.65-float64(len(names)), 0.75, plot.ConstantTicks{}
	f := newFigure("Win rate", "With its 95% interval.", s.Slug+"-win-rate", p, nil)
	f.height = max(f.height, rowHeight*vg.Length(len(names)+3))
	return f
}

// rowNames is a plotter that writes each name above its row, where it has the plot's whole width.
type rowNames legend

func (names rowNames) Plot(c draw.Canvas, p *plot.Plot) {
	_, toY := p.Transforms(&c)
	for _, e := range names {
		c.FillText(textStyle(e.colour), vg.Point{X: c.Min.X + 2, Y: toY(e.y) + 1.15*chart.FontSize}, wrap(e.text, textWidth-2*legendIndent, 1)[0])
	}
}

func (s *section) timeFigure() *figure {
	// A logarithmic axis has no place for an imported game's time of zero.
	const leastMs = 1e-3
	p := chart.New("milliseconds a game", rateLabel("win rate", s.passShare()))
	var names legend
	var intervals []plotter.XYs
	for _, e := range s.plotted() {
		x := math.Log10(max(e.mean(func(p *player) float64 { return p.MsPerEpisode }), leastMs))
		interval := plotter.XYs{{X: x, Y: e.rate.Low}, {X: x, Y: e.rate.High}}
		intervals = append(intervals, interval)
		p.Add(chart.Stroke(e.colour, 1, interval...), chart.Dot(e.colour, e.lead().Thoughtful, x, e.rate.Value))
		names.add(e.label(), e.colour, plotter.XY{X: x, Y: e.rate.Value})
	}
	chart.FitDecades(&p.X)
	chart.FitRates(&p.Y, p.Y.Min, p.Y.Max)
	p.Add(scattered{names.tags(), intervals})
	return newFigure("Strength against time", "Time depends on the machine that played.", s.Slug+"-time", p, names)
}

func (s *section) cardsFigure() *figure {
	p := chart.New("cards home", rateLabel("share of games", s.passShare()))
	all := s.Game.NumCards()
	var names legend
	for _, e := range s.plotted() {
		// The solver plays no card unless it wins.
		if e.lead().Solver {
			continue
		}
		shares := e.atLeast(all)
		curve := chart.Stroke(e.colour, 1.3, shares...)
		curve.StepStyle = plotter.PreStep
		p.Add(curve)
		names.add(e.label(), e.colour, shares[all])
	}
	p.Add(names.tags())
	var quarters plot.ConstantTicks
	for i := range 5 {
		cards := float64(all * i / 4)
		quarters = append(quarters, plot.Tick{Value: cards, Label: table.Short(cards)})
	}
	p.X.Tick.Marker = quarters
	chart.FitRates(&p.Y, p.Y.Min, 1)
	return newFigure("Cards home", "The share of games that reach at least so many.", s.Slug+"-cards", p, names)
}

// atLeast returns, for 0 to all cards, the share of games with so many home or more.
func (e *entrant) atLeast(all int) plotter.XYs {
	shares, games, total := make(plotter.XYs, all+1), 0, 0
	for _, p := range e.seeds {
		total += p.Episodes
	}
	for cards := all; cards >= 0; cards-- {
		for _, p := range e.seeds {
			games += p.ended[cards]
		}
		shares[cards] = plotter.XY{X: float64(cards), Y: float64(games) / float64(total)}
	}
	return shares
}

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
	for _, log := range []bool{false, true} {
		for _, c := range []curves{
			{"Win rate by steps", "-win-rate", trainrun.Steps, wins, winRate},
			{"Win rate by time", "-time", trainrun.Seconds, wins, winRate},
			{"Cards home by steps", "-cards", trainrun.Steps, cards, "cards home"},
		} {
			if c.x == trainrun.Seconds && !t.timed() {
				continue
			}
			if f := t.figure(c, c.y == wins, log); f != nil {
				f.Caption = "Each seed's measured points and the seeds' mean, on " + games + " deals."
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// curves says what a figure plots: the column y of the metrics against x.
type curves struct{ title, file, x, y, yLabel string }

// figure returns nil if nothing was measured.
func (t *training) figure(c curves, rates, log bool) *figure {
	var series []chart.Series
	for _, m := range t.Methods[:min(len(t.Methods), maxEntrants)] {
		s := chart.Series{Colour: m.colour, Column: c.y}
		for _, run := range m.Runs {
			s.Runs = append(s.Runs, run.metrics)
		}
		series = append(series, s)
	}
	p, means := chart.Learning(c.x, c.yLabel, rates, log, series)
	var names legend
	for i, mean := range means {
		if mean != nil {
			names.add(t.Methods[i].Name, t.Methods[i].colour, mean[len(mean)-1])
		}
	}
	if names == nil {
		return nil
	}
	p.Add(scattered{names.tags(), means})
	f := newFigure(c.title, "", t.Slug+c.file, p, names)
	if f.Axis = "linear"; log {
		f.Axis, f.File = "log", f.File+"-log"
	}
	return f
}
