package sweep

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
	"github.com/patience/patience/eval/report"
	"github.com/patience/patience/internal/files/atomicfile"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/checkpoint"
)

// A Result is a finished sweep.
type Result struct {
	// Ranking has the settings, the best on validation deals first.
	Ranking []Standing
	// Comparison is on test deals, with a method for each setting in that order, and then the
	// baselines. It is nil if the config asks for no test episodes.
	Comparison *compare.Comparison
	// Pools holds the test rows of the runs whose training deals have an end.
	Pools []eval.Row
	// Notes are what a reader must know of the ranking. The comparison has its own.
	Notes []string

	poolNotes []string
}

// A Standing is how a setting did on validation deals.
type Standing struct {
	// Method is its name in the comparison, Values its value for each key that is swept, and Dir
	// the folder of its runs.
	Method string
	Values map[string]any
	Dir    string
	Seeds  int
	// WinRate and MeanCards are means over its seeds, games and sources of deals.
	WinRate, MeanCards float64
}

func (s Standing) compare(other Standing, by string) int {
	// Equal counts may be summed in another order.
	differ := func(a, b float64) int { return cmp.Compare(math.Round((a-b)*1e9), 0) }
	return checkpoint.ByMeasure(by, differ(s.WinRate, other.WinRate), differ(s.MeanCards, other.MeanCards))
}

// Write writes the ranking and the comparison as "table", "markdown", "latex" or "json"; or as
// "csv", the comparison's table of methods.
func (r *Result) Write(w io.Writer, formatName string) error {
	format, err := table.ParseFormat(formatName)
	switch {
	case err != nil:
		return err
	case format == table.JSON:
		return r.writeJSON(w)
	case format == table.CSV && r.Comparison != nil:
		return r.Comparison.WriteScores(w, formatName)
	case format == table.CSV:
		return r.rankingTable().Write(w, format)
	}
	if err := table.WriteAll(w, format, nil, r.rankingTable(), r.poolTable()); err != nil || r.Comparison == nil {
		return err
	}
	return r.Comparison.Write(w, formatName)
}

// writeJSON writes the comparison's object, with the sweep's own lists added.
func (r *Result) writeJSON(w io.Writer) error {
	var b bytes.Buffer
	all, notes := map[string]any{}, slices.Concat(r.Notes, r.poolNotes)
	if r.Comparison != nil {
		var lists map[string]json.RawMessage
		if err := cmp.Or(r.Comparison.Write(&b, "json"), json.Unmarshal(b.Bytes(), &lists)); err != nil {
			return err
		}
		for key, list := range lists {
			all[key] = list
		}
		notes = append(notes, r.Comparison.Notes...)
	}
	var badRanking, badPools error
	all["notes"] = notes
	all["ranking"], badRanking = r.rankingTable().Objects()
	all["pools"], badPools = r.poolTable().Objects()
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	return cmp.Or(badRanking, badPools, enc.Encode(all))
}

func (r *Result) rankingTable() *table.Table {
	t := &table.Table{Title: "Settings, ranked on validation deals", Notes: r.Notes, Columns: []table.Column{
		{Title: "rank", Key: "rank", Right: true}, {Title: "setting", Key: "method"}, {Title: "seeds", Key: "seeds", Right: true},
		{Title: "validation win rate", Key: "validation_win_rate", Right: true}, {Title: "cards", Key: "validation_cards", Right: true},
		{Key: "folder"}, {Key: "values"},
	}}
	for i, s := range r.Ranking {
		t.Rows = append(t.Rows, []table.Cell{
			table.Int(i + 1), table.Text(s.Method), table.Int(s.Seeds), table.Percent(s.WinRate), table.Float(s.MeanCards, 1),
			table.Text(filepath.Base(s.Dir)), {Value: values(s.Values)},
		})
	}
	return t
}

// values are an object in JSON, and words in CSV.
type values userfile.Table

func (v values) String() string { return valueText(userfile.Table(v)) }

func (r *Result) poolTable() *table.Table {
	t := &table.Table{Title: "Each run on its pool, and on test deals", Notes: r.poolNotes, Columns: []table.Column{
		{Title: "game", Key: "game", Heading: true}, {Title: "deals", Key: "deals", Heading: true}, {Title: "run", Key: "agent"},
		{Title: "pool deals", Key: "pool_episodes", Right: true}, {Title: "on pool", Key: "pool_win_rate", Right: true},
		{Title: "on test", Key: "win_rate", Right: true}, {Title: "gap", Key: "gap", Right: true}, {Key: "gap_low"}, {Key: "gap_high"},
	}}
	for _, row := range r.Pools {
		p := row.Pool
		t.Rows = append(t.Rows, []table.Cell{
			table.Text(row.Game), table.Text(row.Deals), table.Text(row.Agent), table.Int(p.Episodes), table.Percent(p.WinRate),
			table.Percent(row.WinRate), table.Points(p.Gap, p.GapLow, p.GapHigh), {Value: p.GapLow}, {Value: p.GapHigh},
		})
	}
	return t
}

// write saves the tables, and the report on the runs and on the folders of their evaluation.
func (g *grid) write(ctx context.Context, r *Result, trained []Run, folders []string) error {
	for _, file := range trainrun.SweepFormats {
		if err := atomicfile.Write(filepath.Join(g.Dir, trainrun.SweepTable+file[0]), func(w io.Writer) error { return r.Write(w, file[1]) }); err != nil {
			return err
		}
	}
	for _, run := range trained {
		folders = append(folders, run.Dir)
	}
	err := writeReport(ctx, g.Dir, folders, report.Options{
		Title: "Patience: a sweep", Workers: g.Workers,
		Lead: fmt.Sprintf("The first setting in rank is %s. %s", r.Ranking[0].Method, strings.Join(r.Notes, " ")),
	})
	if err == nil {
		g.display.Note(fmt.Sprintf("wrote %s, and %s.md, .csv, .json and .tex beside it", filepath.Join(g.Dir, trainrun.SweepReport), trainrun.SweepTable))
	}
	return err
}

// writeReport makes the report aside and moves it into dir, since no report may be written over a sweep's.
func writeReport(ctx context.Context, dir string, folders []string, o report.Options) error {
	aside := filepath.Join(dir, ".report")
	defer os.RemoveAll(aside)
	draft, page := filepath.Join(aside, trainrun.SweepReport), filepath.Join(dir, trainrun.SweepReport)
	if err := cmp.Or(os.RemoveAll(aside), report.Write(ctx, draft, folders, o), os.MkdirAll(report.PlotsDir(page), 0o777)); err != nil {
		return err
	}
	plots, err := os.ReadDir(report.PlotsDir(draft))
	for _, plot := range plots {
		err = cmp.Or(err, os.Rename(filepath.Join(report.PlotsDir(draft), plot.Name()), filepath.Join(report.PlotsDir(page), plot.Name())))
	}
	return cmp.Or(err, os.Rename(draft, page))
}
