package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A label names the point or the end of the line to its left.
type label struct {
	x, y   float64
	text   string
	colour colour
}

// labels is a plotter that moves its labels up or down until none overlap, which
// gonum's own does not.
type labels []label

const (
	labelGap vg.Length = 5
	overhang vg.Length = 3 // how far a label may rise into the margin
)

// box returns the label's extent about its point.
func (l label) box() vg.Rectangle {
	half := sans.Size * 0.55
	return vg.Rectangle{Min: vg.Point{X: labelGap, Y: -half}, Max: vg.Point{X: labelGap + width(l.text), Y: half}}
}

func (ls labels) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	// The points are kept clear too.
	var placed []vg.Rectangle
	for _, l := range ls {
		placed = append(placed, vg.Rectangle{Min: vg.Point{X: -3, Y: -3}, Max: vg.Point{X: 3, Y: 3}}.Add(vg.Point{X: toX(l.x), Y: toY(l.y)}))
	}
	// Going from the edges inwards keeps crowded labels in their points' order.
	offCentre := func(l label) float64 { return math.Abs(p.Y.Norm(l.y) - 0.5) }
	for _, l := range slices.SortedStableFunc(slices.Values(ls), func(a, b label) int { return cmp.Compare(offCentre(b), offCentre(a)) }) {
		at := vg.Point{X: toX(l.x), Y: toY(l.y)}
		for step := 0; step < 4*int(c.Size().Y); step++ {
			// Try 0, +1, -1, +2, ... points away.
			try := vg.Point{X: at.X, Y: at.Y + vg.Length((step+1)/2*(step%2*2-1))}
			box := l.box().Add(try)
			if try.Y >= c.Min.Y && try.Y <= c.Max.Y+overhang && !slices.ContainsFunc(placed, func(o vg.Rectangle) bool { return overlap(box, o) }) {
				at = try
				break
			}
		}
		placed = append(placed, l.box().Add(at))
		c.FillText(textStyle(l.colour), vg.Point{X: at.X + labelGap, Y: at.Y + 1}, l.text)
	}
}

// GlyphBoxes has the plot leave room for the labels.
func (ls labels) GlyphBoxes(p *plot.Plot) (boxes []plot.GlyphBox) {
	for _, l := range ls {
		boxes = append(boxes, plot.GlyphBox{X: p.X.Norm(l.x), Y: p.Y.Norm(l.y), Rectangle: l.box()})
	}
	return boxes
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
