package eval

import (
	"fmt"
	"slices"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

func (r *Result) table() *table.Table {
	t := &table.Table{Notes: r.Notes, Columns: []table.Column{
		{Title: "game", Key: "game", Heading: true},
		{Title: "deals", Key: "deals", Heading: true},
		{Title: "agent", Key: "agent"},
		{Title: "episodes", Key: "episodes", Right: true},
		{Key: "wins"},
		{Title: "win rate", Key: "win_rate", Right: true},
		{Title: "95% interval", Right: true},
		{Key: "ci_low"},
		{Key: "ci_high"},
		{Title: "cards", Key: "mean_cards", Right: true},
		{Title: "steps", Key: "mean_steps", Right: true},
		{Title: "ms", Key: "ms_per_episode", Right: true},
		{Key: "split"},
		{Key: "seed"},
		{Key: "bound"},
	}}
	// The split and seed go in the title, unless they differ from row to row.
	var streams []string
	for _, s := range r.Manifest.Suites {
		if s.Split != "" && !slices.Contains(streams, stream(&s)) {
			streams = append(streams, stream(&s))
		}
	}
	t.Title = fmt.Sprintf("Win rates within %d steps", r.Manifest.MaxSteps)
	if len(streams) == 1 {
		t.Title += " (" + streams[0] + ")"
	}
	for _, row := range r.Rows {
		t.Rows = append(t.Rows, row.cells(r.suiteOf(&row), len(streams) > 1))
	}

	if slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Solver }) {
		table.Extend(t, r.Rows, winnableColumns, (*Row).winnableCells)
	}
	table.Extend(t, r.Rows, []table.Column{{Key: "thoughtful", Flag: true}}, func(row *Row) []table.Cell { return table.Values(row.Thoughtful) })
	table.Extend(t, r.Rows, screening.Columns(), func(row *Row) []table.Cell {
		return screening.OfSuite(r.suiteOf(row)).Cells(row.rate(row.Wins))
	})
	table.Extend(t, r.Rows, table.Keys("mask"), func(row *Row) []table.Cell {
		if mask := r.agentOf(row).Mask; mask != "" {
			return table.Values(mask)
		}
		return nil
	})
	table.Extend(t, r.Rows, poolColumns, (*Row).poolCells)
	table.Extend(t, r.Rows, gainColumns, (*Row).gainCells)
	if slices.ContainsFunc(r.Rows, func(row Row) bool { return r.agentOf(&row).TestDeals }) {
		table.Extend(t, r.Rows, table.Keys("test_deals"), func(row *Row) []table.Cell { return table.Values(r.agentOf(row).TestDeals) })
	}
	return t
}

func stream(s *runs.Suite) string { return fmt.Sprintf("%s split, seed %d", s.Split, s.Seed) }

func (r *Row) cells(suite *runs.Suite, nameStream bool) []table.Cell {
	deals := table.Text(r.Deals)
	var split, seed, cards, steps table.Cell
	if suite.Split != "" {
		split.Value, seed.Value = suite.Split, suite.Seed
		if nameStream {
			deals.Text += " (" + stream(suite) + ")"
		}
	}
	// The solver plays no card unless it wins, so its means would say nothing.
	if !r.Solver {
		cards, steps = table.Float(r.MeanCards, 1), table.Float(r.MeanSteps, 0)
	}
	return []table.Cell{
		table.Text(r.Game), deals, notes.Name(r.Agent, r.Thoughtful), table.Int(r.Episodes), table.Int(r.Wins),
		table.Percent(r.WinRate), table.Interval(r.CILow, r.CIHigh), {Value: r.CILow}, {Value: r.CIHigh},
		cards, steps, table.Milliseconds(r.MsPerEpisode), split, seed, {Value: r.Solver},
	}
}

// Of winnableColumns, only the solver's row has more than the first two.
var winnableColumns = append([]table.Column{{Title: "of winnable", Key: "winnable_share", Right: true}},
	table.Keys("winnable", "unwinnable", "unknown", "decided", "lower_bound", "lower_ci_low", "upper_bound", "upper_ci_high")...)

func (r *Row) winnableCells() []table.Cell {
	cells := []table.Cell{{}, table.Int(r.Winnable)}
	if r.Winnable > 0 {
		cells[0] = table.Percent(float64(r.WinnableWon) / float64(r.Winnable))
	}
	if !r.Solver {
		return cells
	}
	b := r.bounds()
	return append(cells, table.Int(r.Unwinnable), table.Int(b.unknown), table.Percent(b.decided),
		table.Percent(b.lower.Value), table.Percent(b.lower.Low), table.Percent(b.upper.Value), table.Percent(b.upper.High))
}

var poolColumns = []table.Column{
	{Title: "on pool", Key: "pool_win_rate", Right: true}, {Key: "pool_episodes"}, {Key: "pool_wins"},
	{Title: "gap", Key: "gap", Right: true}, {Key: "gap_low"}, {Key: "gap_high"},
}

func (r *Row) poolCells() []table.Cell {
	p := r.Pool
	if p == nil {
		return nil
	}
	rate := table.Percent(p.WinRate)
	rate.Text += fmt.Sprintf(" of %d", p.Episodes)
	gap := table.Points(p.Gap, p.GapLow, p.GapHigh)
	return []table.Cell{rate, table.Int(p.Episodes), table.Int(p.Wins), gap, {Value: p.GapLow}, {Value: p.GapHigh}}
}

const gainNote = "Less parent: the win rate less that of the model that training started from, on the same deals, " +
	"in points, with the paired 95% interval."

var gainColumns = []table.Column{
	{Title: "less parent", Key: "difference", Right: true}, {Key: "difference_low"}, {Key: "difference_high"}, {Key: "p"},
}

func (r *Row) gainCells() []table.Cell {
	g := r.Gain
	if g == nil {
		return nil
	}
	return []table.Cell{table.Points(g.Difference, g.Low, g.High), {Value: g.Low}, {Value: g.High}, {Value: g.P}}
}

// notes returns the notes of a run of which so many episodes are done.
func (r *Result) notes(done int) []string {
	var caveats notes.List
	m := r.Manifest
	if done < m.Len() {
		caveats.Add("Unfinished: these are the first %d of %d episodes.", done, m.Len())
	}
	if m.Shard.Count > 1 {
		caveats.Add("This is only shard %v of the deals.", m.Shard)
	}
	for _, row := range r.Rows {
		if row.Thoughtful {
			caveats.AddMark(row.Solver)
		}
	}
	for _, row := range r.Rows {
		caveats.AddDeals(r.suiteOf(&row), row.Census, notes.WiderIntervals)
		caveats.AddAgent(row.Agent, r.agentOf(&row), r.suiteOf(&row), row.Census)
		if row.Gain != nil {
			caveats.Add("%s", gainNote)
		}
	}
	for _, row := range r.Rows {
		if !row.Solver {
			continue
		}
		b := row.bounds()
		caveats.Add("Of winnable: the share won of the deals that the solver tried and that it or any agent won.")
		caveats.Add("%s, %s: the solver decided %s (%d winnable, %d unwinnable, %d unknown). With the agents' wins, %s "+
			"of these deals can be won (95%% interval %s).", row.Game, row.Deals, table.Percent(b.decided).Text,
			row.Wins, row.Unwinnable, b.unknown, table.Between(b.lower.Value, b.upper.Value), table.Interval(b.lower.Low, b.upper.High).Text)
		if share := screening.OfSuite(r.suiteOf(&row)); share != nil {
			lower, upper := share.Times(b.lower), share.Times(b.upper)
			caveats.Add("So %s of all shuffles of %s can be won (95%% interval %s).",
				table.Between(lower.Value, upper.Value), row.Game, table.Interval(lower.Low, upper.High).Text)
		}
	}
	return caveats
}

// SuiteNotes returns the notes on the rows of one suite, for a page that shows
// the suites of a finished run apart.
func (r *Result) SuiteNotes(suite int) []string {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.SuiteIndex != suite })
	return (&Result{Manifest: r.Manifest, Rows: rows}).notes(r.Manifest.Len())
}
