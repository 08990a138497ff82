package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/trainrun"
)

func TestCrowdedLabelsKeepTheirOrder(t *testing.T) {
	p := chart.New("x", "y")
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	var crowd labels
	for i, y := range []float64{0, 0.01, 0.02, 0.44, 0.45, 0.49, 0.95, 0.97, 0.99, 1} {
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

// texts draws a figure, and returns the box of each text that is not turned.
func texts(f *figure) map[vg.Rectangle]string {
	var canvas recorder.Canvas
	f.draw(draw.NewCanvas(&canvas, figureWidth, f.height))
	boxes, turned := map[vg.Rectangle]string{}, false
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.Rotate:
			turned = true
		case *recorder.Pop:
			turned = false
		case *recorder.FillString:
			if !turned {
				boxes[vg.Rectangle{Min: a.Point, Max: a.Point.Add(vg.Point{X: width(a.String), Y: 0.75 * chart.FontSize})}] = a.String
			}
		}
	}
	return boxes
}

func TestNoTextCollidesOrLeavesItsFigure(t *testing.T) {
	for _, prefix := range []string{"m", "ppo.learning_rate=0.001 ppo.mask=useful ppo.observation=cards ppo.hidden="} {
		s, learning := &section{Game: must(engine.Load("thieves-of-egypt"))}, &training{}
		for i := range 14 {
			// They crowd at the top, at much the same speed.
			rate := 1 - 0.002*float64(i*i%7)
			p := &player{Row: eval.Row{Agent: fmt.Sprint(prefix, i), Episodes: 1, WinRate: rate, CILow: rate - 0.3, CIHigh: 1, MsPerEpisode: 1}}
			p.ended[104] = 1
			s.Players = append(s.Players, p)
			learning.Methods = append(learning.Methods, &method{Name: p.Agent, Runs: []trainingRun{{metrics: &trainrun.Metrics{
				Names: []string{trainrun.Steps, trainrun.ValidationWinRate}, Rows: [][]float64{{0, 0}, {100, rate}},
			}}}})
		}
		s.enter(palette{})
		for _, f := range append(s.plot(), learning.plot()...) {
			boxes, all := texts(f), ""
			for a, text := range boxes {
				if all += text + "\n"; a.Min.X < 0 || a.Min.Y < 0 || a.Max.X > figureWidth || a.Max.Y > f.height {
					t.Errorf("%s: %q is at %v", f.Title, text, a)
				}
				for b, other := range boxes {
					if a != b && overlap(a, b) {
						t.Errorf("%s: %q is over %q", f.Title, text, other)
					}
				}
			}
			if end := prefix[len(prefix)-1:] + "13\n"; !strings.Contains(all, end) {
				t.Errorf("%s has no name that ends in %q", f.Title, end)
			}
		}
	}
}

func TestAxesFitTheData(t *testing.T) {
	for want, rates := range map[string][2]float64{
		"88% 89% 90% 91% 92% 93%": {0.881, 0.925}, "0% 10% 20% 30% 40% 50%": {0, 0.45}, "0% 0.2% 0.4% 0.6% 0.8% 1%": {0, 0},
		"99% 99.5% 100%": {1, 1}, "0% 20% 40% 60% 80% 100%": {0.01, 0.99},
	} {
		var axis plot.Axis
		chart.FitRates(&axis, rates[0], rates[1])
		var got []string
		for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
			got = append(got, tick.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v: got %q, want %q", rates, got, want)
		}
	}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
