package compare

import (
	"fmt"
	"io"
	"strings"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/table"
)

// A part is a table, and the list that its rows go to in JSON.
type part struct {
	list string
	*table.Table
}

// The lists that are also written alone, since CSV holds one table.
const (
	pairsList   = "pairs"
	methodsList = "methods"
)

func (c *Comparison) newTable(list, title string, columns ...table.Column) *table.Table {
	t := &table.Table{Title: title, Columns: columns}
	c.parts = append(c.parts, part{list, t})
	return t
}

// Write writes the comparison as "table", "markdown", "csv", "json" or "latex"; as CSV, only
// its table of pairs.
func (c *Comparison) Write(w io.Writer, formatName string) error {
	format, err := table.ParseFormat(formatName)
	if err != nil {
		return err
	}
	switch format {
	case table.JSON:
		return c.writeJSON(w)
	case table.CSV:
		return c.joined(pairsList).Write(w, format)
	}
	var b strings.Builder
	var tables []*table.Table
	for _, p := range c.parts {
		tables = append(tables, p.Table)
	}
	if err := table.WriteAll(&b, format, c.Notes, tables...); err != nil {
		return err
	}
	for _, verdict := range c.Sentences {
		b.WriteString("\n" + table.Paragraph(verdict, format))
	}
	_, err = io.WriteString(w, b.String())
	return err
}

// WriteScores writes only the table of the methods of [Methods], with the notes, in a format of
// [Comparison.Write].
func (c *Comparison) WriteScores(w io.Writer, formatName string) error {
	return c.joined(methodsList).Write(w, table.Format(formatName))
}

// joined returns the tables of a list as one, with the notes.
func (c *Comparison) joined(list string) *table.Table {
	all := &table.Table{Notes: c.Notes}
	for _, p := range c.parts {
		if p.list == list {
			all.Title, all.Columns, all.Rows = p.Title, p.Columns, append(all.Rows, p.Rows...)
		}
	}
	return all
}

func (c *Comparison) writeJSON(w io.Writer) error {
	all := map[string]any{"notes": c.Notes, "verdicts": c.Sentences}
	for _, p := range c.parts {
		all[p.list] = c.joined(p.list)
	}
	return table.WriteJSON(w, all)
}

// sentence words the verdict, without a full stop.
func (d *Difference) sentence(where, evidence string) string {
	a, b := d.A.cell().Text, d.B.cell().Text
	if d.Verdict == NotSeparable {
		return fmt.Sprintf("On %s, %s and %s are not separable: %s", where, a, b, evidence)
	}
	return fmt.Sprintf("On %s, %s is %s than %s: %s", where, a, d.Verdict, b, evidence)
}

func (s Side) cell() table.Cell { return notes.Name(s.Name, s.Thoughtful) }

// markColumns returns the columns that [Difference.marks] fills.
func markColumns() []table.Column {
	return []table.Column{
		{Key: "a_thoughtful", Flag: true}, {Key: "b_thoughtful", Flag: true}, {Key: "a_test_deals", Flag: true}, {Key: "b_test_deals", Flag: true},
	}
}

// marks says which sides saw the stock's order, and which learned from test deals.
func (d *Difference) marks() []table.Cell {
	return []table.Cell{{Value: d.A.Thoughtful}, {Value: d.B.Thoughtful}, {Value: d.A.TestDeals}, {Value: d.B.TestDeals}}
}

// differenceColumns returns the columns that [Estimate.cells] fills.
func differenceColumns(title, key string) []table.Column {
	return []table.Column{{Title: title, Key: key, Right: true}, {Key: key + "_low"}, {Key: key + "_high"}}
}

// cells shows a difference times scale, which is 100 for percentage points.
func (e Estimate) cells(scale float64) []table.Cell {
	return []table.Cell{{Text: e.text(scale, "%s [%s, %s]"), Value: e.Value}, {Value: e.Low}, {Value: e.High}}
}

func (e Estimate) points() string {
	return e.text(100, "%s points of win rate (95%% interval %s to %s)")
}

func (e Estimate) text(scale float64, format string) string {
	return table.Difference(format, scale*e.Value, scale*e.Low, scale*e.High)
}

func pValue(p float64) table.Cell {
	switch {
	case p < 1e-4:
		return table.Cell{Text: "<0.0001", Value: p}
	case p < 0.1:
		return table.Float(p, 4)
	}
	return table.Float(p, 2)
}

// pText returns "p = 0.03" or "p < 0.0001".
func pText(p float64) string {
	if limit, below := strings.CutPrefix(pValue(p).Text, "<"); below {
		return "p < " + limit
	}
	return "p = " + pValue(p).Text
}

// taskColumns are the columns that [Task.cells] fills.
func taskColumns() []table.Column { return []table.Column{{Key: "game"}, {Key: "deals"}} }

func (t Task) cells() []table.Cell { return []table.Cell{table.Text(t.Game), table.Text(t.Deals)} }

func plural(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// ifScreened returns the columns or cells if the comparison has any screened deals.
// CSV joins the tables of all contests, so they must have the same columns.
func ifScreened[T any](c *Comparison, items []T) []T {
	if !c.screened {
		return nil
	}
	return items
}

// gameDifferenceColumns are the columns that [gameDifferenceCells] fills.
func gameDifferenceColumns() []table.Column {
	return append(screening.ShareColumns(), differenceColumns("game's rate, points", "game_difference")...)
}

// gameDifferenceCells shows what a difference on screened deals comes to on all
// shuffles. For a nil share the cells are empty.
func gameDifferenceCells(share *screening.Share, d Estimate) []table.Cell {
	if share == nil {
		return make([]table.Cell, len(gameDifferenceColumns()))
	}
	game := share.Times(stats.Rate(d))
	return append(share.ShareCells(), Estimate(game).cells(100)...)
}
