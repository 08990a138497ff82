package report

import (
	"slices"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/chart"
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
	for _, log := range []bool{false, true} {
		for _, c := range []curves{
			{"Win rate by steps", "-win-rate", trainrun.Steps, wins, winRate},
			{"Win rate by time", "-time", trainrun.Seconds, wins, winRate},
			{"Cards home by steps", "-cards", trainrun.Steps, cards, "cards home"},
		} {
			if f := t.figure(c, c.y == wins, log); f != nil && (c.x != trainrun.Seconds || t.timed()) {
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
