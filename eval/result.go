package eval

import (
	"fmt"
	"io"
	"slices"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

// A Result is how the agents of a run did.
type Result struct {
	Manifest *runs.Manifest
	// Rows has one for each agent of each suite, in order, if it played at all.
	Rows []Row
	// Notes are what a reader must know so as not to misread the rows.
	Notes []string
}

// A Row is one agent's result on one game and deal source.
type Row struct {
	Game, Deals, Agent string
	// SuiteIndex and AgentIndex find the agent in the manifest.
	SuiteIndex, AgentIndex int

	Episodes, Wins int
	// WinRate is from 0 to 1, and CILow to CIHigh is Wilson's 95% interval, which deals that
	// repeat do not narrow.
	WinRate, CILow, CIHigh float64
	// MeanCards counts the cards on the foundations at the end.
	MeanCards, MeanSteps, MsPerEpisode float64

	// PassShare is 0 unless the deals are "screened". Then WinRate is not the
	// game's win rate: PassShare is the share of shuffles that pass the screen, and
	// GameWinRate the product of the two. Its 95% interval allows for the error of both.
	PassShare, GameWinRate, GameCILow, GameCIHigh float64

	// Thoughtful is set if the agent saw the stock's order, as the Solver does. Only
	// the solver's row is a bound: another agent may play worse for what it saw.
	Thoughtful, Solver bool
	// Winnable counts the agent's deals that the solver tried and that it or any
	// agent won, and WinnableWon those of them that this agent won.
	Winnable, WinnableWon int
	// Unwinnable counts, in the solver's row, the deals that it proved lost.
	Unwinnable int
	// Census says what the notes say of the deals, in numbers.
	Census runs.Census
	// Pool is nil unless [Result.AddPool] has set it.
	Pool *Pool
	// Gain is nil unless the agent comes after its suite's [Suite.Parent].
	Gain *Gain
}

// rate returns the share that k of the episodes make.
func (r *Row) rate(k int) stats.Rate { return notes.Rate(k, r.Episodes, r.Census) }

// Write writes the rows and notes as "table", "markdown", "csv", "json" or "latex".
func (r *Result) Write(w io.Writer, format string) error {
	return r.table().Write(w, table.Format(format))
}

func (r *Result) suiteOf(row *Row) *runs.Suite { return &r.Manifest.Suites[row.SuiteIndex] }
func (r *Result) agentOf(row *Row) *runs.Agent { return &r.suiteOf(row).Agents[row.AgentIndex] }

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

// bounds is what the solver's row says of the share of deals that can be won.
type bounds struct {
	unknown      int
	decided      float64
	lower, upper stats.Rate
}

func (r *Row) bounds() bounds {
	return bounds{
		unknown: r.Episodes - r.Wins - r.Unwinnable,
		decided: float64(r.Wins+r.Unwinnable) / float64(r.Episodes),
		lower:   r.rate(r.Winnable),
		upper:   r.rate(r.Episodes - r.Unwinnable),
	}
}
