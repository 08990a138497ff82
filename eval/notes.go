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
		s := &m.Suites[row.SuiteIndex]
		caveats.AddDeals(s, row.Census)
		caveats.AddRepeats(s, row.Census, notes.WiderIntervals)
		caveats.AddAgent(row.Agent, &s.Agents[row.AgentIndex], s, row.Census)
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
			row.Wins, row.Unwinnable, b.unknown, between(b.lower.Value, b.upper.Value), table.Interval(b.lower.Low, b.upper.High).Text)
		if share := screening.OfSuite(&m.Suites[row.SuiteIndex]); share != nil {
			lower, upper := share.Times(b.lower), share.Times(b.upper)
			caveats.Add("So %s of all shuffles of %s can be won (95%% interval %s).",
				between(lower.Value, upper.Value), row.Game, table.Interval(lower.Low, upper.High).Text)
		}
	}
	return caveats
}

// between words the range of two bounds, as one figure if they are equal.
func between(lower, upper float64) string {
	if lower == upper {
		return table.Percent(lower).Text
	}
	return table.Interval(lower, upper).Text
}

// SuiteNotes returns the notes on the rows of one suite, for a page that shows
// the suites of a finished run apart.
func (r *Result) SuiteNotes(suite int) []string {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.SuiteIndex != suite })
	return (&Result{Manifest: r.Manifest, Rows: rows}).notes(r.Manifest.Len())
}
