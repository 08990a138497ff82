package notes

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
)

func suiteOf(t *testing.T, s runs.Suite) *runs.Suite {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	s.Rules = game.Rules()
	return &s
}

func TestAnOldModelIsJudgedByTheNamesOfItsDeals(t *testing.T) {
	const generated = "shuffled/train/3/7"
	for _, c := range []struct {
		model    runs.Model
		from, id string
		want     bool
	}{
		{runs.Model{Deals: "shuffled", Split: "train", Seed: 3}, "saved.jsonl", generated, true},
		{runs.Model{Deals: "shuffled", Split: "train", Seed: 4}, "saved.jsonl", generated, false},
		{runs.Model{Deals: "shuffled", Split: "test", Seed: 3}, "saved.jsonl", generated, false},
		{runs.Model{Deals: "screened=3,shuffled=1", Split: "train", Seed: 3}, "saved.jsonl", generated, true},
		{runs.Model{Deals: "screened=3,pysol:1-9=1", Split: "train", Seed: 3}, "saved.jsonl", generated, false},
		{runs.Model{Deals: "screened=3,pysol:1-100=1"}, "pysol:100-200", "pysol:100", true},
		{runs.Model{Deals: "pysol:1-100"}, "pysol:100-200", "pysol:101", false},
		{runs.Model{Deals: "pysol:40000"}, "pysol:ms40000", "pysol:ms40000", false},
		{runs.Model{Deals: "seed=1/a.jsonl"}, "../a.jsonl", "x", true},
		{runs.Model{Deals: "data/a.jsonl=3,screened=1"}, "a.jsonl", "x", true},
		{runs.Model{Deals: "data/a.jsonl"}, "data/b.jsonl", "x", false},
		{runs.Model{Deals: "mined", Split: "train"}, "mined", "x", true},
		{runs.Model{Deals: "a.jsonl", RecordsDeals: true}, "a.jsonl", "x", false},
	} {
		s := suiteOf(t, runs.Suite{Deals: c.from, Agents: []runs.Agent{{Model: &c.model}}})
		counter := NewCounter(s)
		counter.Add(&runs.Episode{ID: c.id})
		var notes List
		notes.addModel("m", &c.model, s, counter.Census(0))
		if got := strings.Contains(strings.Join(notes, ""), "m may have been trained on 1 of these 1 deals"); got != c.want {
			t.Errorf("trained on %+v and evaluated on %s: notes %q", c.model, c.id, notes)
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
		if notes.AddDeals(suiteOf(t, c.suite), runs.Census{}); (c.want == "") != (notes == nil) || !strings.Contains(strings.Join(notes, ""), c.want) {
			t.Errorf("%+v has the notes %q", c.suite, notes)
		}
	}
}

func TestAnAgentsMaskIsNoted(t *testing.T) {
	for want, a := range map[string]runs.Agent{
		"":                              {},
		"a plays under the legal mask.": {Mask: "legal", Model: &runs.Model{Mask: "legal"}},
		"a plays under the useful mask, but was trained under legal.": {Mask: "useful", Model: &runs.Model{Mask: "legal"}},
	} {
		var notes List
		if notes.AddAgent("a", &a, suiteOf(t, runs.Suite{}), runs.Census{}); strings.Join(notes, "") != want {
			t.Errorf("got %q, want %q", notes, want)
		}
	}
}
