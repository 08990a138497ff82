package eval

import (
	"slices"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/internal/table"
)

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
