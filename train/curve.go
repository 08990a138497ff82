package train

import (
	"image/color"
	"io"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/patience/patience/internal/trainrun"
)

// A measure is one row of panels in the picture of the learning curve.
type measure struct {
	label, training, validation string
	most                        float64
}

// drawCurve writes a PNG of win rate and cards home, each against steps and time.
func drawCurve(w io.Writer, title string, cards int, t *trainrun.Metrics) error {
	var panels [][]*plot.Plot
	for _, m := range []measure{
		{"win rate", trainrun.TrainWinRate, trainrun.ValidationWinRate, 1},
		{"cards home", trainrun.TrainCards, trainrun.ValidationCards, float64(cards)},
	} {
		var row []*plot.Plot
		for _, x := range []string{trainrun.Steps, trainrun.Seconds} {
			p, err := curvePanel(t, x, m)
			if err != nil {
				return err
			}
			row = append(row, p)
		}
		panels = append(panels, row)
	}
	panels[0][0].Title.Text = title

	const pad = 6 * vg.Millimeter
	image := vgimg.New(26*vg.Centimeter, 17*vg.Centimeter)
	tiles := draw.Tiles{Rows: 2, Cols: 2, PadX: pad, PadY: pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	for i, row := range plot.Align(panels, tiles, draw.New(image)) {
		for j, canvas := range row {
			panels[i][j].Draw(canvas)
		}
	}
	_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
	return err
}

func curvePanel(t *trainrun.Metrics, x string, m measure) (*plot.Plot, error) {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, m.label
	p.X.Tick.Marker = plot.TickerFunc(shortTicks)
	p.X.Min, p.Y.Min, p.Y.Max = 0, 0, m.most
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	p.Add(grid)

	for _, s := range []struct {
		name, column string
		colour       color.Color
		dot          vg.Length
	}{
		{"training", m.training, color.RGBA{R: 230, G: 159, A: 255}, 0.8},
		{"validation", m.validation, color.RGBA{G: 114, B: 178, A: 255}, 2.5},
	} {
		xs, ys := t.Series(x, s.column)
		if len(xs) == 0 {
			continue
		}
		points := make(plotter.XYs, len(xs))
		for i := range points {
			points[i] = plotter.XY{X: xs[i], Y: ys[i]}
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color = s.colour
		dots.GlyphStyle = draw.GlyphStyle{Color: s.colour, Radius: s.dot, Shape: draw.CircleGlyph{}}
		p.Add(line, dots)
		p.Legend.Add(s.name, line, dots)
	}
	if p.X.Max <= 0 {
		p.X.Max = 1
	}
	return p, nil
}

func shortTicks(least, most float64) []plot.Tick {
	ticks := plot.DefaultTicks{}.Ticks(least, most)
	for i, tick := range ticks {
		if !tick.IsMinor() {
			ticks[i].Label = short(tick.Value)
		}
	}
	return ticks
}

// short writes a count to three digits, as in "1.25M".
func short(x float64) string {
	units := []string{"", "k", "M", "G", "T", "P"}
	for x >= 999.5 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	return strconv.FormatFloat(x, 'g', 3, 64) + units[0]
}
