// Package table writes a table for a terminal, or as Markdown, CSV, JSON or
// LaTeX. In each of them a cell's text stays text, whatever it holds.
package table

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/patience/patience/internal/suggest"
)

// A Table is rows of cells, a cell for each column, with notes beneath.
type Table struct {
	Title   string
	Columns []Column
	Rows    [][]Cell
	// Notes are left out of CSV, which has no place for them.
	Notes []string
}

// A Column is shown to people if it has a Title, and to programs, in CSV and
// JSON, if it has a Key.
type Column struct {
	Title, Key string
	// Right aligns the column as numbers are.
	Right bool
	// Heading lets LaTeX set the value above the rows that share it, to save width.
	Heading bool
	// Flag marks a column of booleans that CSV has only if one of them is true.
	Flag bool
}

// Keys returns columns that are for programs alone.
func Keys(keys ...string) []Column {
	columns := make([]Column, len(keys))
	for i, key := range keys {
		columns[i].Key = key
	}
	return columns
}

// Extend adds columns to a table that has a row for each item, unless all of their cells would be
// empty. Where cells returns too few, the rest are empty.
func Extend[T any](t *Table, items []T, columns []Column, cells func(*T) []Cell) {
	added, filled := make([][]Cell, len(items)), false
	for i := range items {
		added[i] = make([]Cell, len(columns))
		copy(added[i], cells(&items[i]))
		filled = filled || slices.ContainsFunc(added[i], func(c Cell) bool { return c.Text != "" || c.Value != nil })
	}
	if !filled {
		return
	}
	t.Columns = append(t.Columns, columns...)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], added[i]...)
	}
}

// A Cell is Text for people and Value for programs. A nil Value is empty in CSV
// and absent from JSON.
type Cell struct {
	Text  string
	Value any
}

// Values returns cells that are for programs alone.
func Values(values ...any) []Cell {
	cells := make([]Cell, len(values))
	for i, value := range values {
		cells[i].Value = value
	}
	return cells
}

// Text returns a cell of text.
func Text(s string) Cell { return Cell{s, s} }

// Words returns a list, as of moves or cards, with a space between its items.
func Words[T any](items []T) string { return strings.Trim(fmt.Sprint(items), "[]") }

// Int returns a cell of a whole number.
func Int(n int) Cell { return Cell{strconv.Itoa(n), n} }

// Float returns a cell that shows v with the given number of decimals.
func Float(v float64, decimals int) Cell { return Cell{strconv.FormatFloat(v, 'f', decimals, 64), v} }

// Percent returns a cell that shows a rate from 0 to 1 as a percentage.
func Percent(rate float64) Cell { return Cell{percent(rate, 1) + "%", rate} }

// Interval returns a cell, for people only, that shows a range of rates.
func Interval(low, high float64) Cell {
	decimals := 1
	for low < high && decimals < maxDecimals && percent(low, decimals) == percent(high, decimals) {
		decimals++
	}
	return Cell{Text: percent(low, decimals) + "–" + percent(high, decimals) + "%"}
}

// Between words the range of two bounds on a rate, as one figure if they are equal.
func Between(lower, upper float64) string {
	if lower == upper {
		return Percent(lower).Text
	}
	return Interval(lower, upper).Text
}

// Milliseconds returns a cell of the time that a game takes.
func Milliseconds(ms float64) Cell {
	if ms >= 10 {
		return Float(ms, 0)
	}
	return Float(ms, 2)
}

// Points returns a cell that shows a difference of rates, and its interval, in percentage points.
func Points(difference, low, high float64) Cell {
	return Cell{Difference("%s [%s, %s]", 100*difference, 100*low, 100*high), difference}
}

// Difference words a difference and the ends of its interval by a format of three strings, with
// their signs, and with decimals enough to show the interval's width.
func Difference(format string, value, low, high float64) string {
	decimals := 1
	for width := high - low; width > 0 && width < 1 && decimals < 4; width *= 10 {
		decimals++
	}
	signed := func(v float64) string {
		if v == 0 {
			return "0"
		}
		return fmt.Sprintf("%+.*f", decimals, v)
	}
	return fmt.Sprintf(format, signed(value), signed(low), signed(high))
}

const maxDecimals = 8

// percent gives more decimals than asked if those would turn "some" into none or all.
func percent(rate float64, decimals int) string {
	for ; ; decimals++ {
		text := strconv.FormatFloat(100*rate, 'f', decimals, 64)
		shown, _ := strconv.ParseFloat(text, 64)
		if shown != 0 && shown != 100 || shown == 100*rate || decimals == maxDecimals {
			return text
		}
	}
}

// A Format is a way to write a table.
type Format string

// The formats.
const (
	Terminal Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
	LaTeX    Format = "latex"
)

// ParseFormat returns the format of the given name.
func ParseFormat(name string) (Format, error) {
	return suggest.OneOf("format", name, Terminal, Markdown, CSV, JSON, LaTeX)
}

// warned holds the warnings that have been given, since one table may be written to several places.
var warned sync.Map

// Write writes the table in one call of w's Write. The format is any name that [ParseFormat] takes.
func (t *Table) Write(w io.Writer, format Format) error {
	format, err := ParseFormat(string(format))
	if err != nil {
		return err
	}
	render := map[Format]func(*strings.Builder) error{
		Terminal: t.terminal, Markdown: t.markdown, CSV: t.csv, JSON: t.json, LaTeX: t.latex,
	}[format]
	var b strings.Builder
	if err := render(&b); err != nil {
		return err
	}
	// CSV has no place for notes, and those that are warnings must not go unsaid.
	for _, note := range t.Notes {
		if text, ok := strings.CutPrefix(note, "Warning: "); ok && format == CSV {
			if _, again := warned.LoadOrStore(text, true); !again {
				fmt.Fprintln(os.Stderr, "patience: warning:", Printable(text))
			}
		}
	}
	_, err = io.WriteString(w, b.String())
	return err
}

// WriteAll writes, in a format for people, those of the tables that have something to show, and
// then the notes on them all.
func WriteAll(w io.Writer, format Format, notes []string, tables ...*Table) error {
	var b strings.Builder
	for _, t := range tables {
		if columns, rows := t.Shown(); len(columns) == 0 || len(rows) == 0 {
			continue
		}
		if err := t.Write(&b, format); err != nil {
			return err
		}
		b.WriteString("\n")
	}
	if err := (&Table{Notes: notes}).Write(&b, format); err != nil {
		return err
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Shown returns the part of the table that is for people: the columns that have
// a title, and the rows' texts in them, each made one printable line.
func (t *Table) Shown() (columns []Column, rows [][]string) {
	rows = make([][]string, len(t.Rows))
	for i, c := range t.Columns {
		if c.Title == "" {
			continue
		}
		c.Title = Printable(c.Title)
		columns = append(columns, c)
		for r, row := range t.Rows {
			rows[r] = append(rows[r], Printable(row[i].Text))
		}
	}
	return columns, rows
}

// Printable keeps a label from breaking its line or commanding the terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
