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
	for _, spec := range []struct{ title, file, x, y, yLabel string }{
		{"Win rate by steps", "-win-rate", trainrun.Steps, wins, winRate},
		{"Win rate by time", "-time", trainrun.Seconds, wins, winRate},
		{"Cards home by steps", "-cards", trainrun.Steps, cards, "cards home"},
	} {
		var series []chart.Series
		for _, m := range t.Methods[:min(len(t.Methods), maxEntrants)] {
			s := chart.Series{Colour: m.colour, Column: spec.y}
			for _, run := range m.Runs {
				s.Runs = append(s.Runs, run.metrics)
			}
			series = append(series, s)
		}
		p, last := chart.Learning(spec.x, spec.yLabel, spec.y == wins, series)
		var names legend
		for i, end := range last {
			if end != nil {
				names.add(t.Methods[i].Name, t.Methods[i].colour, *end)
			}
		}
		if names == nil {
			continue
		}
		p.Add(names.tags().aligned(p))
		figures = append(figures, newFigure(spec.title, "Each seed and their mean, on "+games+" deals.", t.Slug+spec.file, p, names))
	}
	return figures
}
