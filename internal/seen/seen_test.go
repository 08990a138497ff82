package seen

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestDealsAreKnownByTheirCardsWhateverTheirIDs(t *testing.T) {
	game := must(engine.Load("thieves-of-egypt"))
	open := func(spec string, seed uint64) deals.Source { return must(deals.Open(game, spec, deals.Train, seed)) }
	path := filepath.Join(t.TempDir(), "deals.jsonl")
	file := must(os.Create(path))
	for r := range deals.Records(game, open("shuffled", 7), 6) {
		must(0, gamefile.NewWriter(file).Write(r))
	}
	must(0, file.Close())

	var r Recorder
	sources := []deals.Source{open("shuffled", 1), open("pysol:31998-ms32009", 0), open(path, 0)}
	must(r.Record(sources, []int{1, 1, 2}))
	set := must(Open(game, must(r.Record(sources, []int{3, 4, 5}))))
	for _, c := range []struct {
		source deals.Source
		want   int
	}{
		{open("shuffled", 1), 3}, {open("shuffled", 2), 0}, {open("screened", 1), 0}, {open("shuffled", 7), 5},
		{open("pysol:ms31995-32004", 0), 4}, {open("pysol:31995-32004", 0), 2},
	} {
		for name, id := range map[string]func(int) string{
			"own": c.source.ID, "no": func(int) string { return "" }, "false": func(int) string { return "shuffled/train/1/0" },
		} {
			got := 0
			for i := range 10 {
				if set.Has(t.Context(), id(i), new(must(c.source.Deal(i)))) {
					got++
				}
			}
			if got != c.want {
				t.Errorf("%s with %s ids: %d are known, want %d", c.source.ID(0), name, got, c.want)
			}
		}
	}
	if _, err := Open(game, "{"); err == nil {
		t.Error("a damaged record was read")
	}
}
