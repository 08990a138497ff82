package report

import (
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

func TestCrowdedLabelsKeepTheirOrder(t *testing.T) {
	p := newPlot("x", "y")
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	var crowd labels
	for i, y := range []float64{0, 0.01, 0.02, 0.95, 0.97, 0.99, 1} {
		crowd = append(crowd, label{x: 1, y: y, text: string(rune('a' + i))})
	}
	var canvas recorder.Canvas
	crowd.Plot(draw.NewCanvas(&canvas, 200, 150), p)

	heights := make([]vg.Length, len(crowd))
	for _, action := range canvas.Actions {
		if text, ok := action.(*recorder.FillString); ok {
			heights[text.String[0]-'a'] = text.Point.Y
		}
	}
	if !slices.IsSorted(heights) || len(slices.Compact(slices.Clone(heights))) != len(crowd) {
		t.Errorf("the labels are at the heights %v", heights)
	}
}
