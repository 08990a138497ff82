package report

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"html/template"
	"image/png"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/files/output"
)

// A figure is small enough for a phone, and for one column of a paper.
const (
	figureWidth  = 95 * vg.Millimeter
	figureHeight = 62 * vg.Millimeter
	figureMargin = 2 * vg.Millimeter
)

// A figure is a plot with its name and caption.
type figure struct {
	Title, Caption, File string
	// Axis is "linear" or "log" for one of two figures that the reader chooses between.
	Axis   string
	plot   *plot.Plot
	legend legend
	height vg.Length
}

// newFigure returns a figure that is tall enough for a label of each name, one above another.
func newFigure(title, caption, file string, p *plot.Plot, names legend) *figure {
	const axes = 5 // lines
	return &figure{title, caption, file, "", p, names, max(figureHeight, lineHeight*vg.Length(len(names)*3/2+axes)) + names.height()}
}

func (f *figure) draw(c draw.Canvas) {
	inner := draw.Crop(c, figureMargin, -figureMargin, figureMargin, -figureMargin)
	f.plot.Draw(draw.Crop(inner, 0, 0, f.legend.height(), 0))
	f.legend.draw(inner)
}

func (f *figure) svg() ([]byte, error) {
	c := &svgCanvas{Canvas: vgsvg.New(figureWidth, f.height)}
	f.draw(draw.New(c))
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
	return dataURL("image/svg+xml", svg), err
}

func (f *figure) save(dir string) error {
	path := filepath.Join(dir, f.File)
	svg, err := f.svg()
	if err != nil {
		return err
	}
	if err := output.WriteFile(path+".svg", svg); err != nil {
		return err
	}
	c := vgimg.NewWith(vgimg.UseWH(figureWidth, f.height), vgimg.UseDPI(pngDPI))
	f.draw(draw.New(c))
	var b bytes.Buffer
	if err := png.Encode(&b, c.Image()); err != nil {
		return err
	}
	return output.WriteFile(path+".png", slices.Insert(b.Bytes(), pngHeaderSize, dpiChunk()...))
}

const pngDPI = 300

// pngHeaderSize is the length of a PNG's signature and first chunk, after which [dpiChunk] goes.
const pngHeaderSize = 33

// dpiChunk returns the pHYs chunk by which a PNG states its resolution. Neither image/png nor a
// browser's canvas writes one.
func dpiChunk() []byte {
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(pngDPI/0.0254)))
	const inMetres = 1
	body := slices.Concat([]byte("pHYs"), perMetre, perMetre, []byte{inMetres})
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-len("pHYs"))), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}

// A palette hands out colours to names in turn. Lines are labelled as well, so
// nothing depends on telling two apart.
type palette map[string]chart.Colour

func (p palette) of(name string) chart.Colour {
	colours := [...]chart.Colour{0x6b7280, 0xc27c0e, 0x0f8a6a, 0x1f6fc5, 0xb5479b, 0xd1462f, 0x6246b8, 0x5c7a1e, 0x0e8ba8, 0x8a5a3c}
	if _, ok := p[name]; !ok {
		p[name] = colours[len(p)%len(colours)]
	}
	return p[name]
}
