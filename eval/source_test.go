package eval_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
)

// renamed is a source of the user's own, under any name.
type renamed struct {
	deals.Source
	name string
}

func (s renamed) Name() string { return s.name }

// begun gives positions after a move from its second deal on.
type begun struct{ deals.Source }

func (s begun) Deal(index int) (engine.State, error) {
	state, err := s.Source.Deal(index)
	if index > 0 {
		state.Do(state.Moves(nil)[0])
	}
	return state, err
}

func sourceSuite(t *testing.T, name string, source deals.Source) []eval.Suite {
	t.Helper()
	game := must(engine.Load(name))
	return []eval.Suite{{Game: game, Source: source, Episodes: 3, Agents: []agents.Factory{must(agents.Open(game, "greedy"))}}}
}

func validation(game string, seed uint64) deals.Source {
	return must(deals.Open(must(engine.Load(game)), "shuffled", deals.Validation, seed))
}

func TestOwnSourceIsNotTakenForOursByItsName(t *testing.T) {
	const game = "thirty-nine-steps"
	for _, name := range []string{"screened", "mined", "winnable:hard", "pysol:1-9", "shuffled"} {
		dir := t.TempDir()
		must(eval.Run(t.Context(), sourceSuite(t, game, renamed{validation(game, 0), name}), eval.Options{Out: dir}))
		r := must(eval.Read(t.Context(), dir))
		if len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "a program's own source") || r.Rows[0].PassShare != 0 {
			t.Errorf("%s: the notes are %q, and the pass share %v", name, r.Notes, r.Rows[0].PassShare)
		}
		if _, err := eval.SuitesOf(must(runs.Open(dir))); err == nil {
			t.Errorf("%s: the run would be resumed on our deals of that name", name)
		}
		resume := eval.Options{Out: dir, Resume: true}
		must(eval.Run(t.Context(), sourceSuite(t, game, renamed{validation(game, 0), name}), resume))
		if _, err := eval.Run(t.Context(), sourceSuite(t, game, renamed{validation(game, 1), name}), resume); err == nil {
			t.Errorf("%s: the run was resumed on other deals", name)
		}
	}
}

func TestOurSourceKeepsItsSplitAndSeed(t *testing.T) {
	const game = "thieves-of-egypt"
	pool := must(deals.Pool(validation(game, 4), 3))
	s := must(eval.Run(t.Context(), sourceSuite(t, game, pool), eval.Options{})).Manifest.Suites[0]
	if s.Kind != deals.KindShuffled || s.Split != "validation" || s.Seed != 4 {
		t.Errorf("the suite is %+v", s)
	}
}

func TestUnfitSourcesAreRefused(t *testing.T) {
	const game = "thieves-of-egypt"
	both := sourceSuite(t, game, validation(game, 0))
	both[0].Seed = 1
	for want, suites := range map[string][]eval.Suite{
		"0/0 is not one of thieves-of-egypt": sourceSuite(t, game, validation("thirty-nine-steps", 0)),
		"0/1 is not one of thieves-of-egypt": sourceSuite(t, game, begun{validation(game, 0)}),
		"has no name":                        sourceSuite(t, game, renamed{validation(game, 0), ""}),
		"either a Source":                    both,
	} {
		if _, err := eval.Run(t.Context(), suites, eval.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestTheTableSaysWhichDealsAndLeavesBoundsToTheSolver(t *testing.T) {
	const game = "thirty-nine-steps-mini"
	suites := sourceSuite(t, game, validation(game, 4))
	suites[0].Solver = &solver.Options{Nodes: 100}
	r := must(eval.Run(t.Context(), suites, eval.Options{}))
	var text, rows bytes.Buffer
	must(0, errors.Join(r.Write(&text, "table"), r.Write(&rows, "json")))
	var out struct{ Rows []map[string]any }
	must(0, json.Unmarshal(rows.Bytes(), &out))
	if !strings.Contains(text.String(), "(validation split, seed 4)") || out.Rows[0]["upper_bound"] != nil || out.Rows[1]["upper_bound"] == nil {
		t.Errorf("the table is\n%s\nand the rows %v", &text, out.Rows)
	}
	if hash := r.Manifest.Suites[0].DealsHash; hash != "" {
		t.Errorf("generated deals have the hash %s, so the release's runs would differ", hash)
	}
}
