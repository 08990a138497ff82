package deals

import (
	"testing"

	"github.com/patience/patience/engine/gamefile"
)

func TestMinedDealsAreWonByTheirLines(t *testing.T) {
	source, n := mustOpen(t, "thirty-nine-steps", "mined"), 0
	for r, err := range gamefile.ReadFile("testdata/mined.jsonl") {
		if err != nil {
			t.Fatal(err)
		}
		if r.ID != source.ID(n) || r.Start != mustDeal(t, source, n) {
			t.Fatalf("the line for %s is not for deal %d, %s", r.ID, n, source.ID(n))
		}
		if end, err := r.Replay(nil); err != nil || !end.Won() || len(r.Moves) > 1000 {
			t.Errorf("%s: %d moves put %d cards home: %v", r.ID, len(r.Moves), end.Home(), err)
		}
		n++
	}
	if n != source.Len() {
		t.Errorf("%d lines for %d deals", n, source.Len())
	}
}
