package chart

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/plotter"
)

func TestTheMeanCoversOnlyWhereAllCurvesAre(t *testing.T) {
	got := meanCurve([]plotter.XYs{{{X: 0, Y: 0}, {X: 4, Y: 8}}, {{X: 2, Y: 2}, {X: 3, Y: 4}, {X: 7, Y: 0}}})
	if diff := cmp.Diff(plotter.XYs{{X: 2, Y: 3}, {X: 3, Y: 5}, {X: 4, Y: 5.5}}, got); diff != "" {
		t.Error(diff)
	}
}
