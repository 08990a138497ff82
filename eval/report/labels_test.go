package report

import (
	"cmp"
	"fmt"
	"math"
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

// These are the points of the published plot of screened deals, whose labels once stood by each other's.
func TestALabelIsBesideItsPointOrJoinedToIt(t *testing.T) {
	p := chart.New("x", "y")
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -2, 4, 0, 0.8
	points := labels{
		{-1.4, 0, "greedy", 1}, {-0.7, 0, "random", 2}, {-0.4, 0.024, "heuristic", 3}, {-0.1, 0.001, "rollout", 4}, {0.4, 0.179, "ppo", 5},
		{0.6, 0.265, "value", 6}, {2.3, 0.638, "planner:x", 7}, {2.53, 0.73, "planner", 8}, {2.49, 0.729, "solver", 9},
	}
	var canvas recorder.Canvas
	area := draw.NewCanvas(&canvas, 200, 130)
	scattered{points, nil}.Plot(area, p)
	toX, toY := p.Transforms(&area)
	joined := 0
	for i, action := range canvas.Actions {
		text, ok := action.(*recorder.FillString)
		if !ok {
			continue
		}
		rest := canvas.Actions[i+1:]
		if next := slices.IndexFunc(rest, func(a recorder.Action) bool { _, ok := a.(*recorder.FillString); return ok }); next >= 0 {
			rest = rest[:next]
		}
		if slices.ContainsFunc(rest, func(a recorder.Action) bool { _, ok := a.(*recorder.Stroke); return ok }) {
			joined++
			continue
		}
		distance := func(l label) float64 {
			x := toX(l.x)
			return math.Hypot(float64(x-min(max(x, text.Point.X), text.Point.X+width(text.String))), float64(toY(l.y)-text.Point.Y-3))
		}
		if nearest := slices.MinFunc(points, func(a, b label) int { return cmp.Compare(distance(a), distance(b)) }); nearest.text != text.String {
			t.Errorf("%s stands by the point of %s", text.String, nearest.text)
		}
	}
	if joined == 0 || joined == len(points) {
		t.Errorf("%d labels have lines", joined)
	}
}
