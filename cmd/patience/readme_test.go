package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// TestTheHeadlineTable holds each cell of the README's table to the published results.
func TestTheHeadlineTable(t *testing.T) {
	root := os.DirFS("../..")
	if _, err := fs.Stat(root, "results"); errors.Is(err, fs.ErrNotExist) {
		t.Skip("a downloaded module has no results")
	}
	read := func(path string) []byte {
		data, err := fs.ReadFile(root, path)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	type result struct {
		Game, Deals, Agent string
		Episodes           int
		Rate               float64 `json:"win_rate"`
		Lower              float64 `json:"lower_bound"`
		Upper              float64 `json:"upper_bound"`
	}
	var published struct{ Rows []result }
	if err := json.Unmarshal(read("results/table.json"), &published); err != nil {
		t.Fatal(err)
	}
	results := map[[3]string]result{}
	for _, r := range published.Rows {
		results[[...]string{r.Game, r.Deals, r.Agent}] = r
	}

	var table [][]string
	for line := range strings.Lines(string(regexp.MustCompile(`(?m)^\| game .*\n(\|.*\n)+`).Find(read("README.md")))) {
		table = append(table, strings.Split(strings.Trim(strings.ReplaceAll(line, "`", ""), "| \r\n"), " | "))
	}
	if len(table) < 3 {
		t.Fatal("the README has no table of games")
	}
	header := table[0]
	for _, row := range table[2:] {
		if len(row) != len(header) {
			t.Fatalf("%q has not a cell for each of %q", row, header)
		}
		check := func(column, text string, want float64) {
			if got, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64); err != nil || math.Abs(got-100*want) > 0.0501 {
				t.Errorf("%s, %s, %s: the README has %q, and the results %.2f%%", row[0], row[1], column, text, 100*want)
			}
		}
		last, solver := len(row)-1, results[[...]string{row[0], row[1], "solver"}]
		bounds := strings.Split(row[last], "–")
		check("lower bound", bounds[0], solver.Lower)
		check("upper bound", bounds[len(bounds)-1], solver.Upper)
		for i := 2; i < last; i++ {
			r, ok := results[[...]string{row[0], row[1], header[i]}]
			if !ok || r.Episodes != solver.Episodes {
				t.Errorf("%s, %s: %s played %d deals, and the solver %d", row[0], row[1], header[i], r.Episodes, solver.Episodes)
			}
			check(header[i], row[i], r.Rate)
		}
	}
}
