package notes

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/model"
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
		model    model.Info
		from, id string
		want     bool
	}{
		{model.Info{Deals: "shuffled", Split: "train", Seed: 3}, "saved.jsonl", generated, true},
		{model.Info{Deals: "shuffled", Split: "train", Seed: 4}, "saved.jsonl", generated, false},
		{model.Info{Deals: "shuffled", Split: "test", Seed: 3}, "saved.jsonl", generated, false},
		{model.Info{Deals: "screened=3,shuffled=1", Split: "train", Seed: 3}, "saved.jsonl", generated, true},
		{model.Info{Deals: "screened=3,pysol:1-9=1", Split: "train", Seed: 3}, "saved.jsonl", generated, false},
		{model.Info{Deals: "screened=3,pysol:1-100=1"}, "pysol:100-200", "pysol:100", true},
		{model.Info{Deals: "pysol:1-100"}, "pysol:100-200", "pysol:101", false},
		{model.Info{Deals: "pysol:40000"}, "pysol:ms40000", "pysol:ms40000", false},
		{model.Info{Deals: "seed=1/a.jsonl"}, "../a.jsonl", "x", true},
		{model.Info{Deals: "data/a.jsonl=3,screened=1"}, "a.jsonl", "x", true},
		{model.Info{Deals: "data/a.jsonl"}, "data/b.jsonl", "x", false},
		{model.Info{Deals: "mined", Split: "train"}, "mined", "x", true},
		{model.Info{Deals: "a.jsonl", RecordsDeals: true}, "a.jsonl", "x", false},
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

func TestDealsAreNotedByTheirKind(t *testing.T) {
	for _, c := range []struct {
		suite runs.Suite
		want  string
	}{
		{runs.Suite{Deals: "winnable:hard", Kind: deals.KindWinnable}, "built backwards"},
		{runs.Suite{Deals: "mined", Kind: deals.KindMined}, "the solver won"},
		{runs.Suite{Deals: "mined", Kind: deals.KindFile}, ""},
	} {
		var notes List
		if notes.AddDeals(suiteOf(t, c.suite), runs.Census{}, WiderIntervals); (c.want == "") != (notes == nil) || !strings.Contains(strings.Join(notes, ""), c.want) {
			t.Errorf("%+v has the notes %q", c.suite, notes)
		}
	}
}

func TestAnAgentsMaskIsNoted(t *testing.T) {
	for want, a := range map[string]runs.Agent{
		"":                              {},
		"a plays under the legal mask.": {Mask: "legal", Model: &model.Info{Mask: "legal"}},
		"a plays under the useful mask, but was trained under legal.": {Mask: "useful", Model: &model.Info{Mask: "legal"}},
	} {
		var notes List
		if notes.AddAgent("a", &a, suiteOf(t, runs.Suite{}), runs.Census{}); strings.Join(notes, "") != want {
			t.Errorf("got %q, want %q", notes, want)
		}
	}
}
