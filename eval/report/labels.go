package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patience/patience/internal/chart"
)

// A label names the point or the end of the line to its left.
type label struct {
	x, y   float64
	text   string
	colour chart.Colour
}

// labels is a plotter that moves its labels up or down until none overlap, which
// gonum's own does not. They keep their order, and a line joins one that has moved to its point.
type labels []label

const (
	labelGap   vg.Length = 5
	labelPitch           = 1.1 * chart.FontSize // the least distance between two, one above the other
	overhang   vg.Length = 3                    // how far a label may rise into the margin
)

// box returns the label's extent about its point.
func (l label) box() vg.Rectangle {
	const half = labelPitch / 2
	return vg.Rectangle{Min: vg.Point{X: labelGap, Y: -half}, Max: vg.Point{X: labelGap + width(l.text), Y: half}}
}

func (ls labels) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	sorted := slices.SortedStableFunc(slices.Values(ls), func(a, b label) int { return cmp.Compare(a.y, b.y) })
	at, right := make([]vg.Point, len(sorted)), make([]vg.Length, len(sorted))
	for i, l := range sorted {
		at[i] = vg.Point{X: toX(l.x), Y: toY(l.y)}
		right[i] = at[i].X + l.box().Max.X
	}
	// Any two that are too near push each other apart, so they stay in their points' order, and
	// about their points. The tallest crowd settles well within these rounds.
	for round, moved := 0, true; moved && round < maxEntrants*maxEntrants; round++ {
		moved = false
		for i := range at {
			for j := i + 1; j < len(at); j++ {
				if lack := labelPitch - (at[j].Y - at[i].Y); lack > 0.01 && at[j].X < right[i]+labelGap && at[i].X < right[j]+labelGap {
					at[i].Y, at[j].Y, moved = max(at[i].Y-lack/2, c.Min.Y), min(at[j].Y+lack/2, c.Max.Y+overhang), true
				}
			}
		}
	}
	for i, l := range sorted {
		c.FillText(textStyle(l.colour), at[i].Add(vg.Point{X: labelGap, Y: 1}), l.text)
		if from := toY(l.y); math.Abs(float64(at[i].Y-from)) > float64(labelPitch)/4 {
			c.StrokeLine2(draw.LineStyle{Color: l.colour, Width: 0.5}, at[i].X, from, at[i].X+labelGap-0.5, at[i].Y)
		}
	}
}

// GlyphBoxes has the plot leave room for the labels.
func (ls labels) GlyphBoxes(p *plot.Plot) (boxes []plot.GlyphBox) {
	for _, l := range ls {
		boxes = append(boxes, plot.GlyphBox{X: p.X.Norm(l.x), Y: p.Y.Norm(l.y), Rectangle: l.box()})
	}
	return boxes
}

// scattered is a plotter of labels for points that may lie anywhere. Each takes the nearest place that is clear
// of all points, lines and other labels. Unless that is beside its own point and far from the others, a line joins them.
type scattered struct {
	labels
	lines []plotter.XYs
}

func (s scattered) Plot(c draw.Canvas, p *plot.Plot) {
	const dot vg.Length = 3.5 // the room about a point
	toX, toY := p.Transforms(&c)
	var taken []vg.Rectangle
	take := func(x, y float64, room vg.Length) {
		at := vg.Point{X: toX(x), Y: toY(y)}
		taken = append(taken, grown(vg.Rectangle{Min: at, Max: at}, room))
	}
	for _, l := range s.labels {
		take(l.x, l.y, dot)
	}
	for _, line := range s.lines {
		for i := 1; i < len(line); i++ {
			a, b := line[i-1], line[i]
			pace := float64(dot) / math.Hypot(float64(toX(b.X)-toX(a.X)), float64(toY(b.Y)-toY(a.Y)))
			for share := 0.0; share < 1; share += pace {
				take(a.X+share*(b.X-a.X), a.Y+share*(b.Y-a.Y), 0.5)
			}
		}
	}
	room := draw.Crop(c, -labelGap, max(figureWidth-figureMargin-c.Max.X, 0), 0, overhang).Rectangle
	for i, l := range s.labels {
		point, size := vg.Point{X: toX(l.x), Y: toY(l.y)}, l.box().Size()
		others := slices.Concat(taken[:i], taken[i+1:len(s.labels)])
		best, least, plain := l.box().Add(point), math.Inf(1), false
		for n := range 4 * (2*len(s.labels) + 9) {
			// The places are to the right and the left, first close by and then further out, in rows up and down.
			gap, row := labelGap*vg.Length(1+n&2), vg.Length((n/4+1)/2*(n/4%2*2-1))
			corner := point.Add(vg.Point{X: [...]vg.Length{gap, -gap - size.X}[n&1], Y: (row - 0.5) * size.Y})
			box := vg.Rectangle{Min: corner, Max: corner.Add(size)}
			cost := math.Hypot(float64(gap), float64(row*size.Y))
			if cost >= least || box.Min.X < room.Min.X || box.Max.X > room.Max.X || box.Min.Y < room.Min.Y-size.Y/2 || box.Max.Y > room.Max.Y+size.Y/2 {
				continue
			}
			beside := n < 2 && !covers(grown(box, labelGap), others)
			halfway := point.Add(nearEnd(box, point)).Scale(0.5)
			if covers(grown(vg.Rectangle{Min: halfway, Max: halfway}, 1), others) { // its line would seem another's
				cost *= 4
			}
			if cost < least && (beside || n >= 2) && !covers(box, taken) {
				best, least, plain = box, cost, beside
			}
		}
		taken = append(taken, vg.Rectangle{Min: best.Min.Sub(vg.Point{X: labelGap}), Max: best.Max.Add(vg.Point{X: labelGap})})
		end := nearEnd(best, point)
		c.FillText(textStyle(l.colour), vg.Point{X: best.Min.X, Y: end.Y + 1}, l.text)
		if !plain {
			c.StrokeLine2(draw.LineStyle{Color: l.colour, Width: 0.5}, point.X, point.Y, end.X, end.Y)
		}
	}
}

// nearEnd returns where the line from a point meets its label.
func nearEnd(box vg.Rectangle, point vg.Point) vg.Point {
	return vg.Point{X: min(max(point.X, box.Min.X-1), box.Max.X+1), Y: (box.Min.Y + box.Max.Y) / 2}
}

func covers(box vg.Rectangle, others []vg.Rectangle) bool {
	return slices.ContainsFunc(others, func(other vg.Rectangle) bool { return overlap(box, other) })
}

func grown(r vg.Rectangle, by vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: r.Min.Sub(vg.Point{X: by, Y: by}), Max: r.Max.Add(vg.Point{X: by, Y: by})}
}

func overlap(a, b vg.Rectangle) bool {
	const touch = 0.01
	return a.Min.X+touch < b.Max.X && b.Min.X+touch < a.Max.X && a.Min.Y+touch < b.Max.Y && b.Min.Y+touch < a.Max.Y
}
