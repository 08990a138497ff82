package runs

import (
	"testing"

	"github.com/patience/patience/engine/deals"
)

func TestWhatTheFirstReleaseLeftOutIsFilledIn(t *testing.T) {
	m := Manifest{Suites: []Suite{
		{Deals: "winnable:hard", Split: "test", Agents: []Agent{{}, {PlayVersion: 3}}}, {Deals: "winnable:hard"}, {Deals: "mined"},
		{Deals: "mined", Kind: deals.KindFile},
	}}
	m.migrate()
	for i, want := range []deals.Kind{deals.KindWinnable, deals.KindFile, deals.KindMined, deals.KindFile} {
		if m.Suites[i].Kind != want {
			t.Errorf("suite %d is of the kind %q, want %q", i, m.Suites[i].Kind, want)
		}
	}
	if agents := m.Suites[0].Agents; agents[0].PlayVersion != 1 || agents[1].PlayVersion != 3 {
		t.Errorf("the agents are %+v", agents)
	}
	for id, want := range map[string]deals.Kind{"screened/test/0/4": deals.KindScreened, "shuffled/test/0/4": "", "mine": ""} {
		r := row{ID: id}
		if r.migrate(); r.Origin != want {
			t.Errorf("%s has the origin %q, want %q", id, r.Origin, want)
		}
	}
}
