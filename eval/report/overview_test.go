package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
	"github.com/patience/patience/internal/table"
)

func TestTheOverviewMarksOnlyAClearBest(t *testing.T) {
	dir, game := t.TempDir(), must(engine.Load("thieves-of-egypt"))
	open := func(specs ...string) (list []agents.Factory) {
		for _, spec := range specs {
			list = append(list, must(agents.Open(game, spec)))
		}
		return list
	}
	result := must(eval.Run(t.Context(), []eval.Suite{
		{Game: game, Split: deals.Validation, Episodes: 30, Agents: open("random", "greedy", "heuristic:thoughtful=true")},
		{
			Game: game, Split: deals.Validation, Seed: 1, Episodes: 8, Agents: open("random", "greedy", "heuristic"),
			Solver: &solver.Options{}, EpisodesFor: map[string]int{"solver": 2},
		},
	}, eval.Options{Out: dir}))
	rate := func(row int) string { return table.Percent(result.Rows[row].WinRate).Text }
	o := must(gather(t.Context(), []string{dir}, quick)).Overview
	_, rows := o.Sheet.Shown()
	if diff := cmp.Diff([][]string{
		{"thieves-of-egypt, shuffled (validation split, seed 0)", "★ " + rate(1), rate(2), "", rate(0), "", "30"},
		{"thieves-of-egypt, shuffled (validation split, seed 1)", rate(4), "", rate(5), rate(3), "100.0%", "8"},
	}, rows); diff != "" {
		t.Error(diff)
	}
	if got, want := o.Sheet.small[0][1].Text, table.Interval(result.Rows[1].CILow, result.Rows[1].CIHigh).Text; got != want ||
		!strings.HasSuffix(o.Sheet.small[1][5].Text, "–100.0% of 2") {
		t.Errorf("the small print is %v, want %s first", o.Sheet.small, want)
	}
	// A table has no note on what it lacks.
	plain := newOverview(must(gather(t.Context(), []string{dir}, quick)).Sections[1:]).Sheet.Notes
	if all := strings.Join(plain, "\n"); len(o.Sheet.Notes) != 4 || strings.ContainsAny(all, "★†") {
		t.Errorf("the notes are %q, and for the second row alone %q", o.Sheet.Notes, plain)
	}
	for _, d := range o.Agents {
		if name, _, _ := strings.Cut(strings.Fields(d.Name)[0], ":"); d.Text != builtIn[name] {
			t.Errorf("%s %s", d.Name, d.Text)
		}
	}
}

func TestEveryBuiltInAgentIsDescribed(t *testing.T) {
	for _, name := range agents.Names() {
		if builtIn[name] == "" {
			t.Errorf("%s has no line", name)
		}
	}
}

func TestSeedsAreJoinedAsCompareJoinsThem(t *testing.T) {
	dir, game := filepath.Join(t.TempDir(), "test"), must(engine.Load("thirty-nine-steps-classic"))
	suite := eval.Suite{Game: game, Split: deals.Validation, Episodes: 40, Labels: map[string]string{}}
	for seed := range 3 {
		f := must(agents.Open(game, fmt.Sprint("random:mask=useful,seed=", seed)))
		suite.Agents, suite.Labels[f.Name] = append(suite.Agents, f), fmt.Sprint("dice/seed-", seed)
	}
	suite.Agents = append(suite.Agents, must(agents.Open(game, "heuristic")))
	must(eval.Run(t.Context(), []eval.Suite{suite}, eval.Options{Out: dir}))
	c := must(compare.Methods(t.Context(), []string{dir}, []compare.Method{must(compare.ParseMethod("dice=dice/*")), compare.Baseline("heuristic")}))

	s := must(gather(t.Context(), []string{dir}, quick)).Sections[0]
	if len(s.entrants) != 2 || compare.Estimate(s.entrants[0].rate) != c.Methods[0].Mean || !s.entrants[1].best {
		t.Errorf("the entrants are %+v and %+v, and compare has %+v", s.entrants[0], s.entrants[1], c.Methods[0])
	}
	if diff := cmp.Diff([]string{"dice plays under the useful mask."}, s.Notes); diff != "" {
		t.Error(diff)
	}
	if _, rows := s.Methods().Shown(); rows[0][3] != "3" || rows[1][3] != "" {
		t.Errorf("the methods are %q", rows)
	}
}
