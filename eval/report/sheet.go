package report

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"html/template"
	"regexp"
	"strings"

	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/table"
)

// bestMark goes before the rate of an agent that is separated from all the others, and ofMark
// between a rate and its number of deals.
const (
	bestMark = "★ "
	ofMark   = " of "
)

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
}

// A sheetRow is a row as the template shows it.
type sheetRow struct {
	Name, Link string
	Colour     *chart.Colour
	Cells      []sheetCell
}

type sheetCell struct {
	// Of is the number of deals, where the text gives it.
	Text, Of     string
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

// Head returns the titles of the columns.
func (s *sheet) Head() (titles []sheetCell) {
	columns, _ := s.Shown()
	for _, c := range columns {
		titles = append(titles, sheetCell{Text: c.Title, Left: !c.Right})
	}
	return titles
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
			if c.Right {
				cell.Text, cell.Of, _ = strings.Cut(cell.Text, ofMark)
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
	return saved(&s.Table, table.LaTeX, "application/x-tex")
}

func saved(t *table.Table, format table.Format, mediaType string) (template.URL, error) {
	var b bytes.Buffer
	err := t.Write(&b, format)
	return dataURL(mediaType+";charset=utf-8", b.Bytes()), err
}

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}
