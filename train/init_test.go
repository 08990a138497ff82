package train

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/compare"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
)

// tiny returns the overrides of a run of a moment on mini, with more on top.
func tiny(more userfile.Table) userfile.Table {
	all := userfile.Table{"game": mini, "steps": 1, "workers": 1, "validation.episodes": 0, "test.episodes": 0}
	maps.Copy(all, more)
	return all
}

func trained(t *testing.T, dir string, overrides userfile.Table) *model.Model {
	t.Helper()
	result, err := Run(t.Context(), Options{Dir: dir, Resume: true, Overrides: tiny(overrides)})
	must(t, err)
	m, err := model.ReadFile(result.Models[0])
	must(t, err)
	return m
}

// With next to no learning, a round must leave the network as it was: a learner that centres
// its layers must not begin that afresh.
func TestInitKeepsWhatWasLearned(t *testing.T) {
	for algo, settings := range map[string][2]userfile.Table{
		"td":     {{"td.round_steps": 300}, {"td.rate": 1e-9}},
		"search": {{"search.round_steps": 300}, {"search.rate": 1e-9}},
		"ppo":    {{"ppo.envs": 8, "ppo.hidden": 8, "ppo.mask": "legal"}, {"ppo.learning_rate": 1e-8, "ppo.envs": 8}},
	} {
		first := filepath.Join(t.TempDir(), "first")
		settings[0]["algo"], settings[1]["init"], settings[1]["seed"] = algo, first, 1
		if algo != "ppo" {
			settings[1][algo+".round_steps"] = 300
		}
		parent, child := trained(t, first, settings[0]), trained(t, t.TempDir(), settings[1])
		if child.Algo != algo || child.Mask != parent.Mask || !cmp.Equal(child.Init, parent.Summary(first)) {
			t.Errorf("%s: the model is %+v", algo, child.Info)
		}
		for _, want := range parent.Tensors {
			if strings.HasPrefix(want.Name, "table") { // it gains the rows of new features
				continue
			}
			got, err := child.Tensor(want.Name, want.Shape...)
			must(t, err)
			if !slices.EqualFunc(got.Data, want.Data, func(a, b float32) bool { return max(a-b, b-a) < 0.005 }) {
				t.Errorf("%s: %s has changed", algo, want.Name)
			}
		}
	}
}

func TestADescendantKnowsAllTheDealsThatItHasSeen(t *testing.T) {
	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir()}
	trained(t, dirs[0], userfile.Table{"td.round_steps": 300, "split": "validation", "pool": 3})
	trained(t, dirs[1], userfile.Table{"td.round_steps": 300, "init": dirs[0], "game": "thirty-nine-steps-classic"})
	last := trained(t, dirs[2], userfile.Table{"td.round_steps": 300, "init": dirs[1], "split": "train"})
	if from := last.Init; from.Game != "thirty-nine-steps-classic" || from.Init.Name != dirs[0] || from.Init.Init != nil {
		t.Errorf("it started from %+v", from)
	}
	game, err := engine.Load(mini)
	must(t, err)
	agent, err := agents.Open(game, dirs[2])
	must(t, err)
	result, err := eval.Run(t.Context(), []eval.Suite{{Game: game, Split: "validation", Episodes: 5, Agents: []agents.Factory{agent}}}, eval.Options{})
	must(t, err)
	if c := result.Rows[0].Census; c.TrainedOn != 3 || c.Unsure != 0 {
		t.Errorf("the census is %+v", c)
	}
}

func TestAnAncestorWithNoRecordIsKnownByTheNamesOfItsDeals(t *testing.T) {
	dir, old := t.TempDir(), filepath.Join(t.TempDir(), "old.safetensors")
	m := trained(t, t.TempDir(), userfile.Table{"td.round_steps": 300, "split": "validation"})
	m.Seen = ""
	must(t, m.WriteFile(old))
	trained(t, dir, userfile.Table{"td.round_steps": 300, "init": old, "split": "train"})
	suites, _, err := eval.LoadConfig("", eval.Overrides{Agents: []string{dir}, Split: "validation", Episodes: new(2)})
	must(t, err)
	result, err := eval.Run(t.Context(), suites, eval.Options{})
	must(t, err)
	if notes := strings.Join(result.Notes, "\n"); !strings.Contains(notes, "may have been trained on 2 of these 2") || !strings.Contains(notes, "the weights of "+old) {
		t.Errorf("the notes are:\n%s", notes)
	}
}

func TestARunGoesOnWithoutTheModelThatItStartedFrom(t *testing.T) {
	first, dir, unbroken := t.TempDir(), t.TempDir(), t.TempDir()
	trained(t, first, userfile.Table{"algo": "search", "search.round_steps": 100})
	settings := userfile.Table{"init": first, "search.round_steps": 100, "steps": 300}
	trained(t, unbroken, settings)

	// This one is stopped at its first checkpoint.
	jobs, err := job.Prepare(job.Request{Overrides: tiny(settings)})
	must(t, err)
	tr, err := newTrainer(job.InFolder(dir, jobs)[0], newMeter(&strings.Builder{}, ""))
	must(t, err)
	must(t, tr.restore())
	must(t, tr.events.close())
	must(t, os.Remove(filepath.Join(first, trainrun.ModelFile)))
	trained(t, dir, settings)
	if !reflect.DeepEqual(outcome(t, unbroken), outcome(t, dir)) {
		t.Error("it differs from an unbroken run")
	}
}

func TestAModelThatDoesNotFitIsRefusedBeforeTraining(t *testing.T) {
	flat := t.TempDir()
	trained(t, flat, userfile.Table{"algo": "ppo", "ppo.network": "flat", "ppo.envs": 2, "ppo.hidden": 4})
	for want, overrides := range map[string]userfile.Table{
		"it was trained by search":       {"init": "value", "algo": "td"},
		"not the afterstates network of": {"init": "ppo", "ppo.hidden": 5},
		`tensor "encoder.weight"`:        {"init": flat, "game": "thieves-of-egypt"},
		"init: absent":                   {"init": "absent"},
	} {
		dir := filepath.Join(t.TempDir(), "run")
		_, err := Run(t.Context(), Options{Dir: dir, Overrides: tiny(overrides)})
		wantError(t, err, want)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s: a folder was made", want)
		}
	}
}

func TestARunOnAPoolGivesItsGap(t *testing.T) {
	result, err := Run(t.Context(), Options{Dir: t.TempDir(), Overrides: tiny(userfile.Table{
		"init": "value", "search.round_steps": 2000, "pool": 12, "test.episodes": 20, "test.agents": []string{"greedy"},
	})})
	must(t, err)
	tested, err := result.Test(t.Context(), nil)
	must(t, err)
	suites, _, err := eval.LoadConfig("", eval.Overrides{Agents: []string{result.Dir}, Deals: []string{"screened"}, Split: "train", Episodes: new(12)})
	must(t, err)
	played, err := eval.Run(t.Context(), suites, eval.Options{})
	must(t, err)
	row, want := tested.Rows[2], played.Rows[0]
	if p := row.Pool; tested.Rows[0].Pool != nil || p.Episodes != 12 || p.Wins != want.Wins || p.Gap != want.WinRate-row.WinRate || p.GapLow >= p.Gap || p.GapHigh <= p.Gap {
		t.Errorf("the pool is %+v beside %+v, and played alone %+v", p, row, want)
	}
}

func TestThePoolsRateIsOfDealsThatTrainingReached(t *testing.T) {
	for _, workers := range []int{1, 3} {
		result, err := Run(t.Context(), Options{Dir: t.TempDir(), Overrides: tiny(userfile.Table{
			"steps": 2000, "td.round_steps": 500, "workers": workers, "pool": 300, "test.episodes": 300, "test.agents": []string{},
		})})
		must(t, err)
		tested, err := result.Test(t.Context(), nil)
		must(t, err)
		c, err := checkpoint.Read(filepath.Join(result.Dir, trainrun.CheckpointFile))
		must(t, err)
		// Each game was on a deal of its own, in the pool or beyond a gap.
		if got := tested.Rows[0].Pool.Episodes; int64(got+len(c.Ahead)) != c.Episodes || got >= 300 || (workers > 1) != (got < c.Dealt) {
			t.Errorf("%d workers: %d deals are on pool, after %d games that reached %+v", workers, got, c.Episodes, c.Reach)
		}
	}
}

func TestTrainingGoesOnWithTheParentsGameAndDeals(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDeal(t, "a.jsonl", 0)
	trained(t, "pooled", userfile.Table{"td.round_steps": 100, "deals": "winnable:hard=1,screened=3", "pool": 5, "seed": 4})
	trained(t, "filed", userfile.Table{"td.round_steps": 100, "deals": "a.jsonl"})
	child := func(overrides userfile.Table) (string, error) {
		jobs, err := job.Prepare(job.Request{Overrides: overrides})
		if err != nil {
			return "", err
		}
		return fmt.Sprintln(jobs[0].Game.Name(), jobs[0].Source.Name(), jobs[0].Pool, jobs[0].Seed), nil
	}
	for want, overrides := range map[string]userfile.Table{
		mini + " screened=3,winnable:hard=1 5 4\n": {"init": "pooled"},
		mini + " screened=3,winnable:hard=1 9 1\n": {"init": "pooled/model.safetensors", "pool": 9, "seed": 1},
		mini + " shuffled 0 0\n":                   {"init": "pooled", "deals": "shuffled"},
		mini + " a.jsonl 0 0\n":                    {"init": "filed"},
		mini + " screened 0 0\n":                   {"init": "value", "game": mini},
		"thieves-of-egypt shuffled 0 0\n":          {"init": "filed", "game": "thieves-of-egypt"},
	} {
		if got, err := child(overrides); got != want {
			t.Errorf("%v: got %q, %v, want %q", overrides, got, err, want)
		}
	}
	writeDeal(t, "a.jsonl", 1)
	_, err := child(userfile.Table{"init": "filed"})
	wantError(t, err, "training takes the deals of filed unless --deals gives others: a.jsonl now holds other deals")
}

func TestTheTableSetsTheParentBesideTheModel(t *testing.T) {
	t.Chdir(t.TempDir())
	game, err := engine.Load(mini)
	must(t, err)
	must(t, os.WriteFile("good", models.File("value", game), 0o666))
	settings := tiny(userfile.Table{"init": "good", "search.round_steps": 2000, "search.rate": 0.1, "test.episodes": 60, "test.agents": []string{"greedy"}})
	_, err = Run(t.Context(), Options{Dir: "run", Overrides: settings})
	must(t, err)
	must(t, os.Remove("good"))
	result, err := Run(t.Context(), Options{Dir: "run", Resume: true})
	must(t, err)
	tested, err := result.Test(t.Context(), nil)
	must(t, err)

	suites, _, err := eval.LoadConfig("", eval.Overrides{Agents: []string{"./run", "value"}, Deals: []string{"screened"}, Episodes: new(60)})
	must(t, err)
	_, err = eval.Run(t.Context(), suites, eval.Options{Out: "both"})
	must(t, err)
	compared, err := compare.Policies(t.Context(), []string{"both"}, 0)
	must(t, err)
	pair, parent, own := compared.AgentPairs[0], tested.Rows[1], tested.Rows[2]
	if parent.Agent != "parent good" || parent.Gain != nil || tested.Rows[0].Gain != nil || own.Wins >= parent.Wins {
		t.Fatalf("the rows are %+v", tested.Rows)
	}
	if g := own.Gain; g.Deals != 60 || g.OnlyOwn-g.OnlyParent != own.Wins-parent.Wins || g.P != pair.P {
		t.Errorf("the gain is %+v, and compare gives %+v", g, pair)
	}
}

// writeDeal writes a game file that holds one training deal.
func writeDeal(t *testing.T, path string, index int) {
	t.Helper()
	game, err := engine.Load(mini)
	must(t, err)
	source, err := deals.Open(game, "shuffled", deals.Train, 0)
	must(t, err)
	start, err := source.Deal(index)
	must(t, err)
	var text bytes.Buffer
	must(t, gamefile.NewWriter(&text).Write(&gamefile.Record{Game: game, Start: start}))
	must(t, os.WriteFile(path, text.Bytes(), 0o644))
}
