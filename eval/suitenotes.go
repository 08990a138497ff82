package eval

import "slices"

// SuiteNotes returns the notes on the rows of one suite, for a page that shows
// the suites of a finished run apart.
func (r *Result) SuiteNotes(suite int) []string {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return row.SuiteIndex != suite })
	return (&Result{Manifest: r.Manifest, Rows: rows}).notes(r.Manifest.Len())
}
