// Package survey makes the table of how many deals the solver found winnable.
package survey

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

// A Summary gathers the solver's verdicts on suites that share a split, a seed and these settings.
type Summary struct {
	Format table.Format
	Shard  runs.Shard
	// MaxSteps is the step limit that the lines are measured against.
	MaxSteps int
	// Nodes is the solver's budget for a deal.
	Nodes int

	rows []*row
	// deals is kept for JSON alone, so that a table needs no memory for each deal.
	deals []deal
}

type row struct {
	*runs.Suite
	census   *notes.Counter
	episodes int
	verdicts map[solver.Verdict]int
	methods  map[string]int
	overlong int
}

type deal struct {
	Game    string         `json:"game"`
	ID      string         `json:"id"`
	Verdict solver.Verdict `json:"verdict"`
	Method  string         `json:"method,omitempty"`
	Nodes   int            `json:"nodes"`
	Steps   int            `json:"steps,omitempty"`
}

// Add counts what the solver found of a suite's deal. A suite's deals must come together.
func (s *Summary) Add(suite *runs.Suite, e *runs.Episode, found solver.Result) {
	if len(s.rows) == 0 || s.rows[len(s.rows)-1].Suite != suite {
		s.rows = append(s.rows, &row{Suite: suite, census: notes.NewCounter(suite), verdicts: map[solver.Verdict]int{}, methods: map[string]int{}})
	}
	r := s.rows[len(s.rows)-1]
	r.census.Add(e)
	r.episodes++
	r.verdicts[found.Verdict]++
	r.methods[found.Method]++
	if len(found.Line) > s.MaxSteps {
		r.overlong++
	}
	if s.Format == table.JSON {
		s.deals = append(s.deals, deal{suite.Rules.Name, e.ID, found.Verdict, found.Method, found.Nodes, len(found.Line)})
	}
}

// Write writes the table. As JSON it has the verdict of each deal too.
func (s *Summary) Write(w io.Writer) error {
	t := s.table()
	if s.Format != table.JSON {
		return t.Write(w, s.Format)
	}
	rows, err := t.Objects()
	if err != nil {
		return err
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(struct {
		Rows  []json.RawMessage `json:"rows"`
		Notes []string          `json:"notes"`
		Deals []deal            `json:"deals"`
	}{append([]json.RawMessage{}, rows...), t.Notes, append([]deal{}, s.deals...)})
}

func (s *Summary) table() *table.Table {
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
	if slices.ContainsFunc(s.rows, func(r *row) bool { return r.share() != nil }) {
		t.Columns = slices.Concat(t.Columns, screening.ShareColumns(), []table.Column{
			{Title: "game's bounds", Right: true}, {Title: "95% interval", Right: true},
			{Key: "game_lower_bound"}, {Key: "game_lower_ci_low"}, {Key: "game_upper_bound"}, {Key: "game_upper_ci_high"},
		})
	}
	var caveats notes.List
	caveats.Add("The bounds count the unknown deals as lost and as won. The interval runs from the low end of " +
		"the lower bound's Wilson interval to the high end of the upper bound's.")
	if s.Shard.Count > 1 {
		caveats.Add("This is only shard %v of the deals.", s.Shard)
	}
	stream := ""
	for _, r := range s.rows {
		var split, seed table.Cell
		if r.Split != "" {
			split.Value, seed.Value = r.Split, r.Seed
			stream = fmt.Sprintf(" (%s split, seed %d)", r.Split, r.Seed)
		}
		caveats.AddDeals(r.Suite, r.census.Census(0), notes.WiderIntervals)
		if r.overlong > 0 {
			caveats.Add("%s: %d of the winning lines are longer than %d steps.", r.Rules.Name, r.overlong, s.MaxSteps)
		}
		t.Rows = append(t.Rows, slices.Concat(r.cells(), []table.Cell{table.Int(s.Nodes), split, seed}, r.gameCells()))
	}
	t.Title, t.Notes = t.Title+stream, caveats
	return t
}

func (r *row) cells() []table.Cell {
	n, won, lost := r.episodes, r.verdicts[solver.Winnable], r.verdicts[solver.Unwinnable]
	lower, upper := r.bounds()
	return []table.Cell{
		table.Text(r.Rules.Name), table.Text(r.Deals), table.Int(n),
		table.Int(won), table.Int(lost), table.Int(n - won - lost), table.Percent(float64(won+lost) / float64(n)),
		table.Interval(lower.Value, upper.Value), table.Interval(lower.Low, upper.High),
		{Value: lower.Value}, {Value: lower.Low}, {Value: lower.High}, {Value: upper.Value}, {Value: upper.Low}, {Value: upper.High},
		table.Int(r.methods["deadlock"]), table.Int(r.overlong),
	}
}

// bounds returns the shares of the row's deals that were won, and not proved lost.
func (r *row) bounds() (lower, upper stats.Rate) {
	n, census := r.episodes, r.census.Census(0)
	return notes.Rate(r.verdicts[solver.Winnable], n, census), notes.Rate(n-r.verdicts[solver.Unwinnable], n, census)
}

func (r *row) share() *screening.Share { return screening.OfSuite(r.Suite) }

// gameCells gives the bounds as shares of all shuffles, if the deals are screened.
func (r *row) gameCells() []table.Cell {
	share := r.share()
	if share == nil {
		return nil
	}
	lower, upper := r.bounds()
	lower, upper = share.Times(lower), share.Times(upper)
	return append(share.ShareCells(), table.Interval(lower.Value, upper.Value), table.Interval(lower.Low, upper.High),
		table.Cell{Value: lower.Value}, table.Cell{Value: lower.Low}, table.Cell{Value: upper.Value}, table.Cell{Value: upper.High})
}
