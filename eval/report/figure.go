package report

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"image/color"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/patience/patience/internal/files/output"
)

// A figure is small enough for a phone, and for one column of a paper.
const (
	figureWidth  = 95 * vg.Millimeter
	figureHeight = 62 * vg.Millimeter
	figureMargin = 2 * vg.Millimeter
	pngDPI       = 300
)

// A figure is a plot with its name and caption.
type figure struct {
	Title, Caption string
	file           string
	plot           *plot.Plot
	height         vg.Length
}

func (f *figure) draw(c vg.CanvasSizer) {
	whole := draw.New(c)
	f.plot.Draw(draw.Crop(whole, figureMargin, -figureMargin, figureMargin, -figureMargin))
}

func (f *figure) svg() ([]byte, error) {
	c := &svgCanvas{Canvas: vgsvg.New(figureWidth, f.height)}
	f.draw(c)
	var b strings.Builder
	if _, err := c.WriteTo(&b); err != nil {
		return nil, err
	}
	// A reader may lack the font that the plot was laid out in, so each text names
	// stand-ins and the width that it must keep.
	parts := strings.Split(strings.ReplaceAll(b.String(), `"font-family:Liberation Sans`, `"font-family:Liberation Sans,Arial,sans-serif`), "<text ")
	svg := []byte(parts[0])
	for i, part := range parts[1:] {
		svg = fmt.Appendf(svg, `<text textLength="%.2f" lengthAdjust="spacingAndGlyphs" %s`, c.widths[i].Points(), part)
	}
	return svg, nil
}

// An svgCanvas notes the width of each text that is drawn on it.
type svgCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (c *svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.widths = append(c.widths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

// Source returns the figure as the address of an image.
func (f *figure) Source() (template.URL, error) {
	svg, err := f.svg()
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
}

func (f *figure) save(dir string) error {
	path := filepath.Join(dir, f.file)
	svg, err := f.svg()
	if err != nil {
		return err
	}
	if err := output.WriteFile(path+".svg", svg); err != nil {
		return err
	}
	c := vgimg.NewWith(vgimg.UseWH(figureWidth, f.height), vgimg.UseDPI(pngDPI))
	f.draw(c)
	return output.Write(path+".png", func(w io.Writer) error {
		_, err := vgimg.PngCanvas{Canvas: c}.WriteTo(w)
		return err
	})
}

var (
	ink  = color.Gray{Y: 0x33}
	rule = color.Gray{Y: 0xe4}
	sans = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 8.5}
)

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Font, style.Color = sans, ink
		}
		axis.Label.Padding, axis.Padding, axis.Tick.Length = 3, 4, 3
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
	}
	p.Add(&plotter.Grid{Vertical: draw.LineStyle{Color: rule, Width: 0.5}, Horizontal: draw.LineStyle{Color: rule, Width: 0.5}})
	return p
}

// ticks returns the usual ticks, labelled by format.
func ticks(format func(float64) string) plot.Ticker {
	return plot.TickerFunc(func(least, most float64) (major []plot.Tick) {
		for _, t := range (plot.DefaultTicks{}).Ticks(least, most) {
			if !t.IsMinor() {
				major = append(major, plot.Tick{Value: t.Value, Label: format(t.Value)})
			}
		}
		return major
	})
}

// rateAxis makes an axis of rates from 0 to a round number no less than most.
func rateAxis(axis *plot.Axis, most float64) {
	axis.Min, axis.Max = 0, 1
	for _, top := range []float64{0.4, 0.2, 0.08, 0.04, 0.02, 0.008} {
		if most <= top {
			axis.Max = top
		}
	}
	var marks plot.ConstantTicks
	for i := range 5 {
		rate := axis.Max * float64(i) / 4
		marks = append(marks, plot.Tick{Value: rate, Label: short(100*rate) + "%"})
	}
	axis.Tick.Marker = marks
}

// short writes a number to three digits, as in "1.25M" and "0.004".
func short(x float64) string {
	units := []string{"", "k", "M", "G", "T"}
	for x >= 999.5 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + units[0]
}

// plotLabel fits a user's label into a plot. Paths and options differ at their
// ends, so it is the middle that goes.
func plotLabel(label string) string {
	const head, tail = 8, 13
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, label))
	if len(runes) <= head+1+tail {
		return string(runes)
	}
	return string(runes[:head]) + "…" + string(runes[len(runes)-tail:])
}

// A colour is 0xRRGGBB.
type colour uint32

func (c colour) RGBA() (r, g, b, a uint32) { return c.alpha(0xff).RGBA() }

func (c colour) alpha(a uint8) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: a}
}

// String returns the colour as CSS writes it.
func (c colour) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// A palette hands out colours to names in turn. Lines are labelled as well, so
// nothing depends on telling two apart.
type palette map[string]colour

func (p palette) of(name string) colour {
	colours := [...]colour{0x6b7280, 0xc27c0e, 0x0f8a6a, 0x1f6fc5, 0xb5479b, 0xd1462f, 0x6246b8, 0x5c7a1e, 0x0e8ba8, 0x8a5a3c}
	if _, ok := p[name]; !ok {
		p[name] = colours[len(p)%len(colours)]
	}
	return p[name]
}
