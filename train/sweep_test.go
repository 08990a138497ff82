package train

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

const mini = "thirty-nine-steps-mini"

const smallSweep = `game = "thirty-nine-steps-mini"
steps = 400
td.round_steps = 100
validation = { episodes = 4, count = 2, early = 1 }
test = { episodes = 3, agents = ["greedy"] }
`

func writeSweep(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "grid.toml")
	must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// products returns the tables and the models in a sweep's folder.
func products(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	for _, pattern := range []string{"table.*", "*/seed-*/model.safetensors"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, name := range names {
			files[name] = string(read(t, dir, name))
		}
	}
	return files
}

// A cancelling is a display that ends a context when it is shown some text.
type cancelling struct {
	text   string
	cancel context.CancelFunc
}

func (c cancelling) Write(line []byte) (int, error) {
	if strings.Contains(string(line), c.text) {
		c.cancel()
	}
	return len(line), nil
}

func TestASweepThatIsStoppedAndGrownEqualsOneRunInOneGo(t *testing.T) {
	const grid = "[sweep]\ntd.lambda = [0.5, 0.9]\n"
	whole, grown, config := t.TempDir(), t.TempDir(), writeSweep(t, smallSweep+"seeds = [7, 0]\n"+grid)
	result, err := Sweep(t.Context(), SweepOptions{Config: config, Dir: whole, Workers: 3})
	must(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = Sweep(ctx, SweepOptions{Config: writeSweep(t, smallSweep+"seeds = [7]\n"+grid), Dir: grown, Workers: 1, Progress: cancelling{"is done", cancel}})
	wantError(t, err, "interrupted; to go on")
	_, err = Sweep(t.Context(), SweepOptions{Dir: grown})
	must(t, err)
	plan, err := PlanSweep(SweepOptions{Config: config, Dir: grown})
	if err != nil || len(plan) != 2 || plan[1].Dir != filepath.Join(grown, "td.lambda-0.9", "seed-0") {
		t.Fatalf("the plan is %+v, %v", plan, err)
	}
	_, err = Sweep(t.Context(), SweepOptions{Config: config, Dir: grown, Workers: 1})
	must(t, err)
	if want, got := products(t, whole), products(t, grown); len(want) != 8 || !cmp.Equal(want, got) {
		t.Errorf("%d files, and the tables differ thus:\n%s", len(want), cmp.Diff(want["table.md"], got["table.md"]))
	}

	// The ranking is by the validations that chose the models.
	for i, s := range result.Ranking {
		var cards float64
		for _, seed := range []string{"seed-0", "seed-7"} {
			m, err := trainrun.ReadManifest(filepath.Join(s.Dir, seed))
			must(t, err)
			cards += m.Best.MeanCards / 2
		}
		before := result.Ranking[max(i-1, 0)]
		if s.MeanCards != cards || s.WinRate > before.WinRate || s.WinRate == before.WinRate && s.MeanCards > before.MeanCards || result.Comparison.Methods[i].Name != s.Method {
			t.Errorf("rank %d is %+v, and its runs have %v cards", i+1, s, cards)
		}
	}
	var table struct {
		Methods []struct {
			Method string
			Seeds  int
			Fixed  bool
		}
		Pairs, Ranking []any
		Notes          []string
	}
	must(t, json.Unmarshal(read(t, whole, "table.json"), &table))
	if m := table.Methods; len(m) != 3 || m[0].Seeds != 2 || m[2].Method != "greedy" || !m[2].Fixed || len(table.Pairs) != 3 || len(table.Ranking) != 2 {
		t.Errorf("the JSON has %+v", table)
	}
	if notes := strings.Join(table.Notes, "\n"); !strings.Contains(notes, "ranked on validation deals") ||
		!strings.Contains(notes, "td.lambda=0.5 has fewer than 5") || strings.Contains(notes, "greedy has fewer") {
		t.Errorf("the notes are:\n%s", notes)
	}

	before := products(t, whole)
	for want, text := range map[string]string{
		"it began with td.epochs = 1, not td.epochs = 2": smallSweep + "td.epochs = 2\nseeds = [0, 7]\n" + grid,
		"a budget of 400 steps, not 900":                 strings.Replace(smallSweep, "400", "900", 1) + "seeds = [0, 7]\n" + grid,
		"seed-7: is no run of":                           smallSweep + "seeds = [0]\n" + grid,
	} {
		_, err := Sweep(t.Context(), SweepOptions{Config: writeSweep(t, text), Dir: whole})
		wantError(t, err, want)
	}
	if !cmp.Equal(before, products(t, whole)) || !slices.Equal(read(t, whole, trainrun.SweepFile), read(t, config)) {
		t.Error("a refused sweep changed the folder")
	}
}

func TestASweepOfPoolsGivesEachGapAndOutlivesAFailedRun(t *testing.T) {
	dir := t.TempDir()
	options := SweepOptions{Config: writeSweep(t, smallSweep+"[sweep]\npool = [2, 5, 0]\n"), Dir: dir}
	plan, err := PlanSweep(options)
	must(t, err)
	must(t, os.WriteFile(plan[1].Dir, nil, 0o644))
	result, err := Sweep(t.Context(), options)
	wantError(t, err, "1 of 3 runs failed")
	if len(result.Ranking) != 2 || len(result.Pools) != 1 || result.Pools[0].Agent != "pool=2/seed-0" || result.Pools[0].Pool.Episodes != 2 {
		t.Errorf("the result is %+v", result)
	}
	if text := string(read(t, dir, "table.md")); !strings.Contains(text, "pool=5 is left out") || !strings.Contains(text, "| on pool |") {
		t.Errorf("the table is:\n%s", text)
	}
}

func TestASweepWithNoTestEpisodesOnlyRanks(t *testing.T) {
	dir := t.TempDir()
	result, err := Sweep(t.Context(), SweepOptions{Config: writeSweep(t, strings.Replace(smallSweep, "episodes = 3", "episodes = 0", 1)+"seeds = [1]\n"), Dir: dir})
	must(t, err)
	if _, err := os.Stat(filepath.Join(dir, "test")); err == nil || result.Comparison != nil || !strings.Contains(string(read(t, dir, "table.csv")), "\n1,trained td,1,") {
		t.Errorf("the result is %+v", result)
	}
}

func TestTheSettingsOfAGrid(t *testing.T) {
	for grid, want := range map[string][]string{
		`"td.lambda" = [0.5, 1]` + "\nTD.Epochs = [2]": {"td.epochs=2 td.lambda=0.5: td.epochs-2_td.lambda-0.5", "td.epochs=2 td.lambda=1: td.epochs-2_td.lambda-1"},
		"algo = ['td', 'ppo']\nppo.hidden = [8, 9]":    {"algo=td: algo-td", "algo=ppo ppo.hidden=8: algo-ppo_ppo.hidden-8", "algo=ppo ppo.hidden=9: algo-ppo_ppo.hidden-9"},
		"td = [{ rate = 0.1, lambda = 0.2 }]":          {"td={lambda=0.2 rate=0.1}: td--lambda-0.2_rate-0.1--"},
		"deals = ['winnable:hard']":                    {"deals=winnable:hard: deals-winnable-hard-"},
		"init = ['', 'value']":                         {"init=none: init-none", "init=value: init-value"},
	} {
		runs, err := PlanSweep(SweepOptions{Config: writeSweep(t, "game = '"+mini+"'\ntest.episodes = 0\n[sweep]\n"+grid), Dir: t.TempDir()})
		must(t, err)
		var got []string
		for _, run := range runs {
			got = append(got, path.Dir(run.Label())+": "+filepath.Base(filepath.Dir(run.Dir)))
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("%s: got %q, want %q", grid, got, want)
		}
	}
}

func TestABadSweepIsRefusedBeforeAFolderIsMade(t *testing.T) {
	many := "[" + strings.Repeat("1, ", 11) + "]"
	for text, want := range map[string]string{
		"steps = 5":                                 "has neither seeds",
		"seeds = []":                                "grid.toml:1: seeds: the list is empty",
		"\nseeds = [1, 1]":                          "grid.toml:2: seeds: 1 is listed twice",
		"seeds = 3":                                 "expected a list",
		"[sweep]\nseeds = [1]":                      "grid.toml:2: sweep.seeds: list the seeds as seeds = [...], above [sweep]",
		"[sweep]\ngame = ['a']":                     "cannot be swept",
		"[sweep]\n\n'td.lambda' = 0.5":              "grid.toml:3: sweep.td.lambda: expected a list",
		"[sweep]\ntd.lamda = [0.5]":                 `grid.toml:2: sweep.td.lamda: unknown key "lamda"; did you mean "lambda"?`,
		"[sweep]\ntd.lambda = [0.5, 2]":             "grid.toml:2: sweep.td.lambda: must be from 0 to 1, not 2",
		"[sweep]\ntd.lambda = [1, 1.0]":             "are the same setting",
		"[sweep]\nsteps = [0, 9]":                   "sweep.steps: a budget must be above 0",
		"[sweep]\nppo.hidden = [8]":                 "applies to algorithm ppo, not td",
		"[sweep]\nalgo = ['td']\nppo.hidden = [8]":  "not among those swept",
		"[sweep]\ndeals = ['shuffled', 'absent']":   "grid.toml:2: sweep.deals: ",
		"[sweep]\na = " + many + "\nb = " + many:    "limit of 100 settings",
		"seeds = [1]\ntest.agents = ['gready']":     `grid.toml:2: test.agents: unknown agent "gready"`,
		"seeds = [1]\ntest.agents = ['ppo', 'ppo']": `test.agents: "ppo" is listed twice`,
	} {
		dir := filepath.Join(t.TempDir(), "out")
		_, err := Sweep(t.Context(), SweepOptions{Config: writeSweep(t, text), Dir: dir})
		wantError(t, err, want)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%q made a folder", text)
		}
	}

	config := filepath.Join(t.TempDir(), trainrun.SweepFile)
	must(t, os.WriteFile(config, []byte("seeds = [1]"), 0o644))
	_, err := Sweep(t.Context(), SweepOptions{Config: config, Dir: filepath.Dir(config)})
	wantError(t, err, "holds no sweep")
	_, err = Run(t.Context(), Options{Config: config, Dir: t.TempDir()})
	wantError(t, err, "run it with patience sweep")
}

func TestASweepRefusesInputsThatHaveChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) { must(t, os.WriteFile(name, []byte(text), 0o666)) }
	inputs := map[string]func(version int){
		"training deals of hash":   func(version int) { writeDeal(t, "t.jsonl", version) },
		"validation deals of hash": func(version int) { writeDeal(t, "v.jsonl", 2+version) },
		"teacher's weights":        func(version int) { write("w.toml", fmt.Sprint("[weights]\nhome = ", 1+version)) },
		"started from the model": func(version int) {
			parent := trained(t, t.TempDir(), userfile.Table{"algo": "ppo", "ppo.envs": 2, "ppo.hidden": 4, "seed": version})
			must(t, parent.WriteFile("parent"))
		},
	}
	for _, make := range inputs {
		make(0)
	}
	write("s.toml", `
		seeds = [0]
		init = "parent"
		deals = "t.jsonl"
		steps = 1
		ppo = { envs = 2, teacher = "heuristic:weights=w.toml" }
		validation = { deals = "v.jsonl", episodes = 1, early = 0 }
		test = { episodes = 2, agents = [] }`)
	o := SweepOptions{Config: "s.toml", Dir: "out"}
	_, err := Sweep(t.Context(), o)
	must(t, err)
	if table := string(read(t, "out", "table.csv")); !strings.Contains(table, "parent parent") {
		t.Errorf("the table lacks the parent:\n%s", table)
	}
	for want, change := range inputs {
		change(1)
		_, err := Sweep(t.Context(), o)
		wantError(t, err, want)
		change(0)
		_, err = PlanSweep(o)
		must(t, err)
	}
}

func TestAStoredSweepKeepsDealsThatAreNotItsParents(t *testing.T) {
	t.Chdir(t.TempDir())
	const config = "game = '" + mini + "'\ninit = 'value'\nseeds = [0]\n"
	for name, text := range map[string]string{"named.toml": config + "deals = 'shuffled'", "silent.toml": config} {
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
	dealsOf := func(config, dir string) string {
		runs, err := PlanSweep(SweepOptions{Config: config, Dir: dir})
		must(t, err)
		jobs, err := job.Prepare(job.Request{Config: runs[0].Config})
		must(t, err)
		return jobs[0].Source.Name()
	}
	if got := []string{dealsOf("named.toml", "old"), dealsOf("silent.toml", "old"), dealsOf("silent.toml", "new")}; !slices.Equal(got, []string{"shuffled", "shuffled", "screened"}) {
		t.Errorf("the deals are %q", got)
	}
}

func TestTheSettingsOfASweepHaveOneGame(t *testing.T) {
	t.Chdir(t.TempDir())
	trained(t, "small", userfile.Table{"td.round_steps": 100})
	_, err := PlanSweep(SweepOptions{Config: writeSweep(t, "[sweep]\ninit = ['', 'small']"), Dir: "out"})
	wantError(t, err, "init=none and init=small would train on different games")
}
