package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/patience/patience/internal/chart"
)

// A legend names the lines and points of a plot. Short names stand in the plot itself. If any is
// long, numbers stand there, and the names in full beneath it.
type legend []label

const (
	lineHeight = 1.25 * chart.FontSize
	textWidth  = figureWidth - 2*figureMargin
	// widestTag is the most of the width that a name in the plot may take.
	widestTag = textWidth / 4
	// legendIndent leaves room for a number, and a name has at most legendLines.
	legendIndent = 2 * chart.FontSize
	legendLines  = 3
)

// add names a point, or the line that ends there.
func (l *legend) add(name string, c chart.Colour, at plotter.XY) {
	*l = append(*l, label{at.X, at.Y, strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, name), c})
}

func textStyle(c chart.Colour) text.Style {
	return text.Style{Color: c, Font: chart.Sans, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler}
}

func width(s string) vg.Length { return textStyle(0).Width(s) }

func (l legend) numbered() bool {
	return slices.ContainsFunc(l, func(e label) bool { return width(e.text) > widestTag })
}

// tags returns the labels that stand for the names in the plot.
func (l legend) tags() labels {
	tags := labels(slices.Clone(l))
	if l.numbered() {
		for i := range tags {
			tags[i].text = fmt.Sprint(i + 1)
		}
	}
	return tags
}

// height returns the room that the names need beneath the plot.
func (l legend) height() (total vg.Length) {
	if !l.numbered() {
		return 0
	}
	for _, e := range l {
		total += lineHeight * vg.Length(len(wrap(e.text, textWidth-legendIndent, legendLines)))
	}
	return total + lineHeight/2
}

// draw writes the names at the foot of c.
func (l legend) draw(c draw.Canvas) {
	if !l.numbered() {
		return
	}
	at := vg.Point{X: c.Min.X, Y: c.Min.Y + l.height() - lineHeight}
	for i, e := range l {
		c.FillText(textStyle(e.colour), at, fmt.Sprint(i+1))
		for _, line := range wrap(e.text, textWidth-legendIndent, legendLines) {
			c.FillText(textStyle(e.colour), at.Add(vg.Point{X: legendIndent}), line)
			at.Y -= lineHeight
		}
	}
}

// wrap breaks a name into at most so many lines, after a space where it can. Paths and options
// differ at their ends, so where that is not enough it is the start of the last line that goes.
func wrap(name string, room vg.Length, most int) (lines []string) {
	const longest = 200 // more than any line holds
	for rest := []rune(name); ; {
		n := min(len(rest), longest)
		for n > 1 && width(string(rest[:n])) > room {
			n--
		}
		if n == len(rest) {
			return append(lines, string(rest))
		}
		if len(lines) == most-1 {
			for rest = rest[max(len(rest)-longest, 0):]; len(rest) > 1 && width("…"+string(rest)) > room; {
				rest = rest[1:]
			}
			return append(lines, "…"+string(rest))
		}
		line := string(rest[:n])
		if space := strings.LastIndex(line, " "); space > len(line)/2 {
			line = line[:space+1]
		}
		lines, rest = append(lines, strings.TrimSpace(line)), rest[len([]rune(line)):]
	}
}
