package train

import (
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/trainrun"
)

// drawCurve writes a PNG of win rate and cards home, each against steps and time.
func drawCurve(w io.Writer, title string, t *trainrun.Metrics) error {
	const training, validation chart.Colour = 0xe69f00, 0x0072b2
	panel := func(x, label, ofTraining, ofValidation string) *plot.Plot {
		runs := []*trainrun.Metrics{t}
		p, _ := chart.Learning(x, label, ofTraining == trainrun.TrainWinRate, false, []chart.Series{
			{Colour: training, Runs: runs, Column: ofTraining}, {Colour: validation, Runs: runs, Column: ofValidation},
		})
		p.Title.TextStyle.Font, p.Legend.TextStyle.Font = chart.Sans, chart.Sans
		p.Legend.Add("training", chart.Stroke(training, 1.6))
		p.Legend.Add("validation", chart.Stroke(validation, 1.6))
		return p
	}
	panels := make([][]*plot.Plot, 2)
	for _, x := range []string{trainrun.Steps, trainrun.Seconds} {
		panels[0] = append(panels[0], panel(x, "win rate", trainrun.TrainWinRate, trainrun.ValidationWinRate))
		panels[1] = append(panels[1], panel(x, "cards home", trainrun.TrainCards, trainrun.ValidationCards))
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
