package job

import (
	"slices"
	"testing"
)

func TestTheFirstReleasesHashOfDealsStillHolds(t *testing.T) {
	const same, other = "3 deals of hash 60be6b838d63a5a0", "3 deals of hash 0000000000000000"
	jobs, err := Prepare(Request{Overrides: map[string]any{"deals": "pysol:1-3"}})
	must(t, err)
	if left, err := jobs[0].dropSampledHashes([]string{same, other}); err != nil || !slices.Equal(left, []string{other}) {
		t.Errorf("%q are left, error %v", left, err)
	}
}
