package compare

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	maxCSVBytes = 256 << 20
	// maxTitleLines is how many lines may stand above the header.
	maxTitleLines = 100
)

// A csvReader reads the rows of a CSV by column name, as a spreadsheet saves it.
type csvReader struct {
	*csv.Reader
	header []string
	// skipped counts the lines above the header, and line is that of row.
	skipped, line int
	row           []string
}

// newCSVReader finds the header: the first line that has the required columns,
// parted by any of the usual separators.
func newCSVReader(text []byte, required ...string) (*csvReader, error) {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	for skipped := 0; len(text) > 0 && skipped < maxTitleLines; skipped++ {
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		for _, separator := range ",;\t|" {
			names, _ := lenient(line, separator).Read()
			for i, name := range names {
				names[i] = strings.ToLower(trim(name))
			}
			if !slices.ContainsFunc(required, func(name string) bool { return !slices.Contains(names, name) }) {
				return &csvReader{Reader: lenient(rest, separator), header: names, skipped: skipped + 1, line: skipped + 1}, nil
			}
		}
		text = rest
	}
	return nil, fmt.Errorf("neither a run's folder nor a CSV of outcomes: no line is a header with the columns %s", strings.Join(required, " and "))
}

func lenient(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// trim removes spaces, invisible characters, and the marks by which a spreadsheet
// is told that a cell is text.
func trim(cell string) string {
	cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '\x1a' })
	return strings.TrimPrefix(strings.ReplaceAll(cell, "\u00a0", " "), "'")
}

// each calls visit on every row that holds data.
func (r *csvReader) each(visit func() error) (err error) {
	for err == nil {
		if r.row, err = r.Read(); errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			if bad, ok := errors.AsType[*csv.ParseError](err); ok {
				r.line, err = r.skipped+bad.StartLine, bad.Err
			}
			return err
		}
		line, _ := r.FieldPos(0)
		r.line = r.skipped + line
		filled := 0
		for i, cell := range r.row {
			if r.row[i] = trim(cell); r.row[i] != "" {
				filled = i + 1
			}
		}
		switch {
		// Joined files repeat the header.
		case filled == 0, slices.EqualFunc(r.row, r.header, strings.EqualFold):
		case filled == 1 && strings.HasPrefix(r.row[0], "#"):
		case filled > len(r.header):
			return fmt.Errorf("the row has %d cells, but the header %d", filled, len(r.header))
		default:
			err = visit()
		}
	}
	return err
}

func (r *csvReader) has(column string) bool { return slices.Contains(r.header, column) }

// text returns the row's cell in a column, or "" if it has none.
func (r *csvReader) text(column string) string {
	if i := slices.Index(r.header, column); i >= 0 && i < len(r.row) {
		return r.row[i]
	}
	return ""
}

var zeroFraction = regexp.MustCompile(`^(\d+)[.,]0+$`)

// wholeNumber undoes what a spreadsheet or a data frame does to a column of whole numbers,
// in which 1 becomes "1.0". Other text stays as it is.
func wholeNumber(cell string) string { return zeroFraction.ReplaceAllString(cell, "$1") }

// notAValue reports whether a cell is what such programs write where there is none.
func notAValue(cell string) bool {
	return slices.Contains([]string{"nan", "#n/a", "<na>"}, strings.ToLower(cell))
}

// A spreadsheet writes true and false in the user's language.
var (
	yes = strings.Fields("true t yes y won win wahr vrai verdadero verdadeiro vero waar")
	no  = strings.Fields("false f no n lost loss falsch faux falso onwaar")
)

func (r *csvReader) truth(column string) (bool, error) {
	word := strings.ToLower(r.text(column))
	if x, err := parseNumber(word); err == nil && (x == 0 || x == 1) {
		return x == 1, nil
	}
	if isYes := slices.Contains(yes, word); isYes || slices.Contains(no, word) {
		return isYes, nil
	}
	return false, fmt.Errorf("%s: expected true or false, found %.20q", column, r.text(column))
}

// parseNumber takes a point or a comma before the decimals.
func parseNumber(text string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}

var thousands = regexp.MustCompile(`^([1-9]\d{0,2})[.,' \x{202f}](\d{3})(?:[.,]0+)?$`)

// count returns a cell's whole number, or -1 for an empty cell. Three digits
// after a point or comma are thousands, as no count has a fraction.
func (r *csvReader) count(column string) (int, error) {
	text := r.text(column)
	if text == "" {
		return -1, nil
	}
	if parts := thousands.FindStringSubmatch(text); parts != nil {
		if strings.HasSuffix(text, ".000") || strings.HasSuffix(text, ",000") {
			return 0, fmt.Errorf("%s: %q may be %s or %[3]s000; write it in digits alone", column, text, parts[1])
		}
		return strconv.Atoi(parts[1] + parts[2])
	}
	n, err := parseNumber(text)
	if err == nil && n >= 0 && n <= math.MaxInt32 && n == math.Trunc(n) {
		return int(n), nil
	}
	return 0, fmt.Errorf("%s: expected a whole number, found %.20q", column, text)
}
