package trainrun

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/patience/patience/internal/files/userfile"
)

const maxMetrics = 16 << 20

// The columns of metrics that every run has. The algorithm's own follow them.
const (
	Steps             = "steps"
	Seconds           = "seconds"
	Episodes          = "episodes"
	TrainWinRate      = "train_win_rate"
	TrainCards        = "train_cards"
	ValidationWinRate = "val_win_rate"
	ValidationCards   = "val_cards"
)

// Metrics is the table of metrics.csv. It has a value for each name in each row; NaN stands for an empty cell.
type Metrics struct {
	Names []string
	Rows  [][]float64
}

// Series returns two columns, without the rows in which either is empty.
func (t *Metrics) Series(x, y string) (xs, ys []float64) {
	i, j := slices.Index(t.Names, x), slices.Index(t.Names, y)
	if i < 0 || j < 0 {
		return nil, nil
	}
	for _, row := range t.Rows {
		if !math.IsNaN(row[i]) && !math.IsNaN(row[j]) {
			xs, ys = append(xs, row[i]), append(ys, row[j])
		}
	}
	return xs, ys
}

// LeaveOutValidations takes the time of the validations before each row, as a [Manifest] lists them, off its seconds.
func (t *Metrics) LeaveOutValidations(times []float64) {
	seconds, rate, before := slices.Index(t.Names, Seconds), slices.Index(t.Names, ValidationWinRate), 0.0
	for i := 0; i < len(t.Rows) && min(seconds, rate) >= 0; i++ {
		t.Rows[i][seconds] = max(t.Rows[i][seconds]-before, 0)
		if !math.IsNaN(t.Rows[i][rate]) && len(times) > 0 {
			before, times = before+times[0], times[1:]
		}
	}
}

// Write writes the table as CSV: whole numbers in full, others to seven digits.
func (t *Metrics) Write(w io.Writer) error {
	records := [][]string{t.Names}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, x := range row {
			if x == math.Trunc(x) {
				cells[i] = strconv.FormatFloat(x, 'f', 0, 64)
			} else if !math.IsNaN(x) {
				cells[i] = strconv.FormatFloat(x, 'g', 7, 64)
			}
		}
		records = append(records, cells)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// ReadMetrics reads the table at path. Its errors begin with the path.
func ReadMetrics(path string) (*Metrics, error) {
	text, err := userfile.Read(path, maxMetrics)
	if err != nil {
		return nil, err
	}
	return parseMetrics(path, text)
}

func parseMetrics(path string, text []byte) (*Metrics, error) {
	r := csv.NewReader(bytes.NewReader(text))
	names, err := r.Read()
	if err != nil || !slices.Contains(names, Steps) {
		return nil, fmt.Errorf("%s:1: expected the names of the columns between commas, %q among them", path, Steps)
	}
	t := &Metrics{Names: names}
	for {
		cells, err := r.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s:%d: %w", path, bad.Line, bad.Err)
		} else if err != nil { // a reader of bytes fails only at its end
			return t, nil
		}
		row := make([]float64, len(cells))
		for i, cell := range cells {
			row[i] = math.NaN()
			if cell = strings.TrimSpace(cell); cell == "" {
				continue
			}
			if row[i], err = strconv.ParseFloat(cell, 64); err != nil || math.IsInf(row[i], 0) {
				line, _ := r.FieldPos(i)
				return nil, fmt.Errorf("%s:%d: column %.40q: %.40q is not a number", path, line, names[i], cell)
			}
		}
		t.Rows = append(t.Rows, row)
	}
}
