package eval

import (
	"fmt"
	"io"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/internal/table"
)

// findings are what a survey's table shows beyond the solver's rows.
type findings struct {
	*Survey
	format table.Format
	// deadlocked and overlong count, by suite, the deals lost without search and the lines over the step limit.
	deadlocked, overlong []int
	// deals has all for JSON alone, so that a table needs no memory for each deal. first has each suite's first.
	deals, first []solvedDeal
}

type solvedDeal struct {
	Game    string         `json:"game"`
	ID      string         `json:"id"`
	Verdict solver.Verdict `json:"verdict"`
	Method  string         `json:"method,omitempty"`
	Nodes   int            `json:"nodes"`
	Steps   int            `json:"steps,omitempty"`
	Moves   []engine.Move  `json:"moves,omitempty"` // only where each game has one deal
}

func (f *findings) add(game string, o outcome) {
	if o.solved.Method == "deadlock" {
		f.deadlocked[o.Suite]++
	}
	if len(o.Moves) > f.MaxSteps {
		f.overlong[o.Suite]++
	}
	deal := solvedDeal{game, o.ID, o.solved.Verdict, o.solved.Method, o.solved.Nodes, len(o.Moves), nil}
	if f.format == table.JSON {
		f.deals = append(f.deals, deal)
	}
	if len(f.first) <= o.Suite {
		deal.Moves = slices.Clone(o.Moves)
		f.first = append(f.first, deal)
	}
}

// write writes the table of the survey's result. As JSON it has the verdict of each deal too.
func (f *findings) write(w io.Writer, r *Result) error {
	t := f.table(r)
	if f.Shard.Count <= 1 && len(r.Rows) > 0 && !slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Episodes != 1 }) {
		f.showVerdicts(t)
	}
	if f.format != table.JSON {
		return t.Write(w, f.format)
	}
	return table.WriteJSON(w, struct {
		Rows  *table.Table `json:"rows"`
		Notes []string     `json:"notes"`
		Deals []solvedDeal `json:"deals"`
	}{t, t.Notes, append([]solvedDeal{}, f.deals...)})
}

// showVerdicts makes a table of one deal a game show that deal, since a share of one says nothing. Programs
// still have the columns of any other table, so the warnings on those stay.
func (f *findings) showVerdicts(t *table.Table) {
	for i := range t.Columns[1:] {
		t.Columns[1+i].Title = ""
	}
	t.Title, f.deals = "With every card known", f.first
	t.Notes = slices.DeleteFunc(t.Notes, func(note string) bool { return !notes.IsWarning(note) })
	table.Extend(t, f.first, []table.Column{
		{Title: "deal", Key: "id"}, {Title: "verdict", Key: "verdict"}, {Title: "nodes", Right: true}, {Key: "moves"},
	}, func(d *solvedDeal) []table.Cell {
		moves := table.Words(d.Moves)
		if d.Verdict == solver.Winnable {
			t.Notes = append(t.Notes, fmt.Sprintf("%s is won in %d moves: %s", d.Game, d.Steps, moves))
		}
		if d.Steps > f.MaxSteps {
			t.Notes = append(t.Notes, fmt.Sprintf("That is more than the limit of %d steps.", f.MaxSteps))
		}
		return []table.Cell{table.Text(d.ID), table.Text(string(d.Verdict)), table.Int(d.Nodes), table.Text(moves)}
	})
}

func (f *findings) table(r *Result) *table.Table {
	t := &table.Table{Title: "Deals that can be won with every card known", Columns: []table.Column{
		{Title: "game", Key: "game"},
		{Title: "deals", Key: "deals"},
		{Title: "episodes", Key: "episodes", Right: true},
		{Title: "winnable", Key: "winnable", Right: true},
		{Title: "unwinnable", Key: "unwinnable", Right: true},
		{Title: "unknown", Key: "unknown", Right: true},
		{Title: "decided", Key: "decided", Right: true},
		{Title: "bounds", Right: true},
		{Title: "95% interval", Right: true},
		{Key: "lower_bound"}, {Key: "lower_ci_low"}, {Key: "lower_ci_high"},
		{Key: "upper_bound"}, {Key: "upper_ci_low"}, {Key: "upper_ci_high"},
		{Key: "deadlocked"}, {Key: "over_step_limit"}, {Key: "nodes"}, {Key: "split"}, {Key: "seed"},
	}}
	var caveats notes.List
	caveats.Add("The bounds count the unknown deals as lost and as won. The interval runs from the low end of " +
		"the lower bound's Wilson interval to the high end of the upper bound's.")
	if f.Shard.Count > 1 {
		caveats.Add("This is only shard %v of the deals.", f.Shard)
	}
	ofStream := ""
	for _, row := range r.Rows {
		suite, b, overlong := r.suiteOf(&row), row.bounds(), f.overlong[row.SuiteIndex]
		var split, seed table.Cell
		if suite.Split != "" {
			split.Value, seed.Value = suite.Split, suite.Seed
			ofStream = " (" + stream(suite) + ")"
		}
		caveats.AddDeals(suite, row.Census, notes.WiderIntervals)
		if overlong > 0 {
			caveats.Add("%s: %d of the winning lines are longer than %d steps.", row.Game, overlong, f.MaxSteps)
		}
		t.Rows = append(t.Rows, []table.Cell{
			table.Text(row.Game), table.Text(row.Deals), table.Int(row.Episodes),
			table.Int(row.Wins), table.Int(row.Unwinnable), table.Int(b.unknown), table.Percent(b.decided),
			table.Interval(b.lower.Value, b.upper.Value), table.Interval(b.lower.Low, b.upper.High),
			{Value: b.lower.Value}, {Value: b.lower.Low}, {Value: b.lower.High},
			{Value: b.upper.Value}, {Value: b.upper.Low}, {Value: b.upper.High},
			table.Int(f.deadlocked[row.SuiteIndex]), table.Int(overlong), table.Int(f.Solver.Nodes), split, seed,
		})
	}
	table.Extend(t, r.Rows, gameBoundsColumns, r.gameBoundsCells)
	t.Title, t.Notes = t.Title+ofStream, caveats
	return t
}

var gameBoundsColumns = append(screening.ShareColumns(), []table.Column{
	{Title: "game's bounds", Right: true}, {Title: "95% interval", Right: true},
	{Key: "game_lower_bound"}, {Key: "game_lower_ci_low"}, {Key: "game_upper_bound"}, {Key: "game_upper_ci_high"},
}...)

// gameBoundsCells gives the bounds as shares of all shuffles, if the deals are screened.
func (r *Result) gameBoundsCells(row *Row) []table.Cell {
	share, b := screening.OfSuite(r.suiteOf(row)), row.bounds()
	if share == nil {
		return nil
	}
	lower, upper := share.Times(b.lower), share.Times(b.upper)
	return append(share.ShareCells(), table.Interval(lower.Value, upper.Value), table.Interval(lower.Low, upper.High),
		table.Cell{Value: lower.Value}, table.Cell{Value: lower.Low}, table.Cell{Value: upper.Value}, table.Cell{Value: upper.High})
}
