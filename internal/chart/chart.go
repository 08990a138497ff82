// Package chart is the look of our plots, and the learning curve that a training run and the report both draw.
package chart

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patience/patience/internal/table"
)

// FontSize is that of all text.
const FontSize vg.Length = 9

// The colours of text and of the grid, and the font.
var (
	Ink  = color.Gray{Y: 0x33}
	rule = color.Gray{Y: 0xe4}
	Sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: FontSize}
)

// New returns empty axes on a grid.
func New(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Font, style.Color = Sans, Ink
		}
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 3, 4, 3
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
	}
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: rule, Width: 0.5}, Horizontal: draw.LineStyle{Color: rule, Width: 0.5}})
	return p
}

// A Colour is 0xRRGGBB.
type Colour uint32

// RGBA makes it a [color.Color].
func (c Colour) RGBA() (r, g, b, a uint32) { return c.Alpha(0xff).RGBA() }

// Alpha returns the colour with an opacity.
func (c Colour) Alpha(a uint8) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: a}
}

// String returns the colour as CSS writes it.
func (c Colour) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// Stroke returns a line through the points.
func Stroke(c color.Color, width vg.Length, points ...plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: c, Width: width}}
}

// Dot returns the mark of a point.
func Dot(c color.Color, hollow bool, x, y float64) *plotter.Scatter {
	style := draw.GlyphStyle{Color: c, Radius: 2.6, Shape: draw.CircleGlyph{}}
	if hollow {
		style.Shape = ring{}
	}
	return &plotter.Scatter{XYs: plotter.XYs{{X: x, Y: y}}, GlyphStyle: style}
}

// A ring is a hollow dot that hides the line behind it.
type ring struct{}

func (ring) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: style.Color, Radius: style.Radius + 0.4, Shape: draw.CircleGlyph{}}, at)
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: style.Radius - 0.8, Shape: draw.CircleGlyph{}}, at)
}

// Fit gives an axis the round range that just holds least to most, with ticks labelled by format.
// No end passes 0 or limit, and a range of nothing is widened.
func Fit(axis *plot.Axis, least, most, limit float64, format func(float64) string) {
	const slack = 1e-9 // of a step, for errors of rounding
	if most-least <= most*slack {
		margin := min(limit, max(most, 1)) / 100
		least, most = max(least-margin, 0), min(most+margin, limit)
	}
	step := roundStep((most - least) / 5)
	axis.Min, axis.Max = step*math.Floor(least/step+slack), min(step*math.Ceil(most/step-slack), limit)
	var marks plot.ConstantTicks
	for i := math.Round(axis.Min / step); i*step <= axis.Max+slack*step; i++ {
		marks = append(marks, plot.Tick{Value: min(i*step, axis.Max), Label: format(i * step)})
	}
	axis.Tick.Marker = marks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is not below x.
func roundStep(x float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(x)))
	for _, times := range []float64{1, 2, 5} {
		if times*unit >= x {
			return times * unit
		}
	}
	return 10 * unit
}

// FitRates is [Fit] for shares, which it labels as percentages.
func FitRates(axis *plot.Axis, least, most float64) {
	Fit(axis, least, most, max(most, 1), func(rate float64) string { return table.Digits(100*rate, 6) + "%" })
}

// FitDecades widens an axis whose values are logarithms to whole powers of ten, and labels it with those.
func FitDecades(axis *plot.Axis) {
	const mostTicks = 8
	axis.Min, axis.Max = math.Floor(axis.Min), math.Floor(axis.Max)+1
	var decades plot.ConstantTicks
	for x := axis.Min; x <= axis.Max; x += math.Ceil((axis.Max - axis.Min) / mostTicks) {
		decades = append(decades, plot.Tick{Value: x, Label: table.Short(math.Pow(10, x))})
	}
	axis.Tick.Marker = decades
}
