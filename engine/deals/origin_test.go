package deals_test

import (
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestASourceHasTheKindOfItsSpec(t *testing.T) {
	game, err := engine.Load("thirty-nine-steps")
	if err != nil {
		t.Fatal(err)
	}
	for spec, want := range map[string]deals.Origin{
		"":                     {Kind: deals.KindShuffled, Split: deals.Train, Seed: 5},
		"Screened":             {Kind: deals.KindScreened, Split: deals.Train, Seed: 5},
		"winnable":             {Kind: deals.KindWinnable, Split: deals.Train, Seed: 5},
		"mined":                {Kind: deals.KindMined},
		"PySol:7":              {Kind: deals.KindPySol},
		"testdata/mined.jsonl": {Kind: deals.KindFile},
	} {
		source, err := deals.Open(game, spec, deals.Train, 5)
		if got := deals.OriginOf(source); err != nil || got != want || deals.KindOf(spec) != want.Kind {
			t.Errorf("%q has the origin %v and the kind %s, error %v", spec, got, deals.KindOf(spec), err)
		}
	}
}
