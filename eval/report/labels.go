package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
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
// gonum's own does not.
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
	}
}

// GlyphBoxes has the plot leave room for the labels.
func (ls labels) GlyphBoxes(p *plot.Plot) (boxes []plot.GlyphBox) {
	for _, l := range ls {
		boxes = append(boxes, plot.GlyphBox{X: p.X.Norm(l.x), Y: p.Y.Norm(l.y), Rectangle: l.box()})
	}
	return boxes
}

// aligned moves each label as far right as any other that is near it in the plot, so that none
// lies over a point beside its own.
func (ls labels) aligned(p *plot.Plot) labels {
	const near = 0.1 // of an axis
	moved := slices.Clone(ls)
	for i, l := range ls {
		for _, other := range ls {
			if p.X.Norm(other.x)-p.X.Norm(l.x) < near && math.Abs(p.Y.Norm(other.y)-p.Y.Norm(l.y)) < near {
				moved[i].x = max(moved[i].x, other.x)
			}
		}
	}
	return moved
}
