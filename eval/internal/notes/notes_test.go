package notes

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
)

func TestTrainingOnTheEvaluatedDealsIsFlagged(t *testing.T) {
	generated := runs.Suite{Deals: "shuffled", Split: "train", Seed: 3}
	for _, c := range []struct {
		model runs.Model
		suite runs.Suite
		want  bool
	}{
		{runs.Model{Deals: "shuffled", Split: "train", Seed: 3}, generated, true},
		{runs.Model{Deals: "shuffled", Split: "train", Seed: 4}, generated, false},
		{runs.Model{Deals: "shuffled", Split: "test", Seed: 3}, generated, false},
		{runs.Model{Deals: "winnable:easy", Split: "train", Seed: 3}, generated, false},
		{runs.Model{Deals: "pysol:1-100"}, runs.Suite{Deals: "pysol:100-200"}, true},
		{runs.Model{Deals: "screened=3,shuffled=1", Split: "train", Seed: 3}, generated, true},
		{runs.Model{Deals: "screened=3,shuffled=1", Split: "train", Seed: 4}, generated, false},
		{runs.Model{Deals: "screened=3,winnable:easy=1", Split: "train", Seed: 3}, generated, false},
		{runs.Model{Deals: "screened=3,pysol:1-100=1"}, runs.Suite{Deals: "pysol:100-200"}, true},
		{runs.Model{Deals: "data/a.jsonl=3,screened=1"}, runs.Suite{Deals: "a.jsonl"}, true},
		{runs.Model{Deals: "seed=1/a.jsonl"}, runs.Suite{Deals: "a.jsonl"}, true},
		{runs.Model{Deals: "pysol:150"}, runs.Suite{Deals: "pysol:100-200"}, true},
		{runs.Model{Deals: "pysol:1-99"}, runs.Suite{Deals: "pysol:100-200"}, false},
		{runs.Model{Deals: "pysol:1-99"}, runs.Suite{Deals: "mined"}, false},
		{runs.Model{Deals: "mined", Split: "train"}, runs.Suite{Deals: "mined"}, true},
		{runs.Model{Deals: "data/a.jsonl"}, runs.Suite{Deals: "../data/a.jsonl"}, true},
		{runs.Model{Deals: "data/a.jsonl"}, runs.Suite{Deals: "data/b.jsonl"}, false},
	} {
		var notes List
		notes.AddModel("m", &c.model, &c.suite)
		if got := strings.Contains(strings.Join(notes, ""), "m was trained on these deals"); got != c.want {
			t.Errorf("trained on %+v and evaluated on %s: notes %q", c.model, c.suite.Deals, notes)
		}
	}
}

// The first release's manifests have no kind.
func TestDealsAreNotedByTheirKind(t *testing.T) {
	for _, c := range []struct {
		suite runs.Suite
		want  string
	}{
		{runs.Suite{Deals: "winnable:hard", Split: "test"}, "built backwards"},
		{runs.Suite{Deals: "winnable:hard"}, ""},
		{runs.Suite{Deals: "mined"}, "the solver won"},
		{runs.Suite{Deals: "mined", Kind: deals.KindFile}, ""},
	} {
		var notes List
		if notes.AddDeals(&c.suite); (c.want == "") != (notes == nil) || !strings.Contains(strings.Join(notes, ""), c.want) {
			t.Errorf("%+v has the notes %q", c.suite, notes)
		}
	}
}
