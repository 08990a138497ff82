package report

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/table"
)

// bestMark goes before the rate of an agent that is separated from all the others.
const bestMark = "★ "

// A sheet is a table on the page, which can be saved from there. Its first column names its rows.
type sheet struct {
	table.Table
	File string
	// data, unless it is nil, is saved as CSV in its place.
	data *table.Table
	// colours and links, if it has them, go with the rows' names.
	colours []chart.Colour
	links   []string
	// strong is the title of the column that is in bold.
	strong string
	// small, if it has any, holds a row of small print for beneath each row's cells.
	small [][]table.Cell
}

// trimmed hides the columns of figures that are empty, and a note on one that is not shown.
func (s *sheet) trimmed() *sheet {
	for i, c := range s.Columns {
		if c.Right && !slices.ContainsFunc(s.Rows, func(row []table.Cell) bool { return row[i].Text != "" }) {
			s.Columns[i].Title = ""
		}
	}
	if !slices.ContainsFunc(s.Columns, func(c table.Column) bool { return c.Title == "of winnable" }) {
		s.Notes = slices.DeleteFunc(slices.Clone(s.Notes), func(note string) bool { return strings.HasPrefix(note, "Of winnable:") })
	}
	return s
}

// A sheetRow is a row as the template shows it.
type sheetRow struct {
	Name, Link string
	Colour     *chart.Colour
	Cells      []sheetCell
}

type sheetCell struct {
	Text, Small  string
	Left, Strong bool
}

var piece = regexp.MustCompile(`[^_=:/]*[_=:/]?`)

// pieces cuts a name that is too long for a phone's column where a line may break.
func pieces(name string) []string {
	const fits = 14
	if len(name) <= fits {
		return []string{name}
	}
	return piece.FindAllString(name, -1)
}

// Head returns the columns that are shown.
func (s *sheet) Head() []table.Column {
	columns, _ := s.Shown()
	return columns
}

// Body returns the rows.
func (s *sheet) Body() []sheetRow {
	columns, texts := s.Shown()
	rows := make([]sheetRow, len(texts))
	for r, row := range texts {
		if rows[r].Name = row[0]; s.colours != nil {
			rows[r].Colour = &s.colours[r]
		}
		if s.links != nil {
			rows[r].Link = s.links[r]
		}
		for i, c := range columns[1:] {
			cell := sheetCell{Text: row[1+i], Left: !c.Right, Strong: c.Title == s.strong || strings.HasPrefix(row[1+i], bestMark)}
			if s.small != nil {
				cell.Small = s.small[r][1+i].Text
			}
			rows[r].Cells = append(rows[r].Cells, cell)
		}
	}
	return rows
}

// CSV returns the address of the table as CSV.
func (s *sheet) CSV() (template.URL, error) {
	data := *cmp.Or(s.data, &s.Table)
	data.Notes = nil // their warnings are on the page
	return saved(&data, table.CSV, "text/csv")
}

// LaTeX returns the address of the table as LaTeX, with its title and notes.
func (s *sheet) LaTeX() (template.URL, error) {
	t := s.Table
	if s.small != nil {
		t.Rows = nil
		for i, row := range s.Rows {
			t.Rows = append(t.Rows, row, s.small[i])
		}
	}
	return saved(&t, table.LaTeX, "application/x-tex")
}

func saved(t *table.Table, format table.Format, mediaType string) (template.URL, error) {
	var b bytes.Buffer
	err := t.Write(&b, format)
	return dataURL(mediaType+";charset=utf-8", b.Bytes()), err
}

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}
