package seen

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/model"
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

func TestTestDealsAreKnownWithoutTheirIDs(t *testing.T) {
	game := must(engine.Load("thirty-nine-steps-mini"))
	tests := &Tests{Game: game}
	for _, name := range []string{"shuffled", "screened", "winnable:medium"} {
		for _, split := range []deals.Split{deals.Train, deals.Validation, deals.Test} {
			source := must(deals.Open(game, name, split, 0))
			for _, id := range []string{source.ID(knownTests - 1), "", "mine/7", "shuffled/train/0/0"} {
				if got := tests.Has(id, new(must(source.Deal(knownTests-1)))); got != (split == deals.Test) {
					t.Errorf("%s as %q: got %v", source.ID(knownTests-1), id, got)
				}
			}
		}
	}
}

func TestAModelWithoutTheMarkIsKnownByItsDeals(t *testing.T) {
	game := must(engine.Load("thirty-nine-steps-mini"))
	listing := func(split deals.Split) string {
		unnamed := struct{ deals.Source }{must(deals.Open(game, "screened", split, 0))}
		return strings.Replace(must(new(Recorder).Record([]deals.Source{unnamed}, []int{2})), "screened", "a.jsonl", 1)
	}
	for info, want := range map[model.Info]bool{
		{Deals: "shuffled", Split: "train"}:                                      false,
		{Deals: "pysol:1-9", Split: "test"}:                                      false,
		{Deals: "a.jsonl", Seen: listing(deals.Train)}:                           false,
		{Deals: "a.jsonl", Seen: listing(deals.Test)}:                            true,
		{Deals: "shuffled", Split: "test"}:                                       true,
		{Deals: "shuffled=3,mined=1", Split: "train"}:                            true,
		{Deals: "shuffled", Init: &model.Info{Deals: "winnable", Split: "test"}}: true,
	} {
		if got := must((&Tests{Game: game}).Taught(&model.Model{Info: info})); got != want {
			t.Errorf("%+v: got %v", info, got)
		}
	}
}

func TestACounterKnowsItsGaps(t *testing.T) {
	pool := must(deals.Pool(must(deals.Open(must(engine.Load("thieves-of-egypt")), "shuffled", deals.Train, 0)), 9))
	c, resumed := NewCounter(pool), NewCounter(pool)
	for _, index := range []int{0, 2, 4, 6, 1, 0} {
		must(c.Deal(index))
	}
	if got, want := c.Reach(), (Reach{7, 3, []int{4, 6}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	must(resumed.Deal(1))
	resumed.Restore(c.Reach())
	must(resumed.Deal(3))
	if got, want := resumed.Reach(), (Reach{7, 5, []int{6}}); !reflect.DeepEqual(got, want) {
		t.Errorf("resumed: got %v, want %v", got, want)
	}
}
