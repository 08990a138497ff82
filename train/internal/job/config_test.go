package job

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/patience/patience/configs"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/td"
	"github.com/patience/patience/train/learn"
)

const twoGames = `
steps = 100
seed = 7
td.lambda = 0.5
td.explore = 0.25
test.agents = ["random", "greedy"]

[[games]]
game = "thirty-nine-steps-mini"
minutes = 2
td.lambda = 0.125
test.agents = ["greedy"]

[[games]]
game = "thirty-nine-steps"
deals = "winnable"
`

var allFields = cmp.Options{cmp.AllowUnexported(Config{}), cmpopts.IgnoreFields(Config{}, "layers", "written")}

func tdOf(c *Config) *td.Config { return c.tables["td"].(*td.Config) }

func resolve(text string, overrides map[string]any) ([]Config, error) {
	f, err := parseConfig("c.toml", []byte(text))
	if err := errors.Join(err, f.override(overrides)); err != nil {
		return nil, err
	}
	return f.Resolve(0)
}

func TestSettingsLieInLayers(t *testing.T) {
	first, second := Defaults(), Defaults()
	for _, c := range []*Config{&first, &second} {
		c.Seed, tdOf(c).Explore, c.tables = 7, 0.25, map[string]learn.Config{"td": tdOf(c)}
	}
	first.GameSpec, first.Minutes, tdOf(&first).Lambda, first.Test.Agents = "thirty-nine-steps-mini", 2, 0.125, []string{"greedy"}
	second.GameSpec, second.StepBudget, tdOf(&second).Lambda, second.Test.Agents = "thirty-nine-steps", 100, 0.5, []string{"random", "greedy"}
	second.Deals = "winnable"
	expect := func(overrides map[string]any, want ...Config) {
		t.Helper()
		got, err := resolve(twoGames, overrides)
		must(t, err)
		if diff := cmp.Diff(want, got, allFields); diff != "" {
			t.Errorf("with %v: %s", overrides, diff)
		}
	}
	expect(nil, first, second)
	expect(map[string]any{"ppo.backend": "go"}, first, second)
	expect(map[string]any{"game": "thirty-nine-steps"}, second)

	unlisted := second
	unlisted.GameSpec, unlisted.Deals = "thieves-of-egypt", "shuffled"
	expect(map[string]any{"game": "thieves-of-egypt"}, unlisted)

	for _, c := range []*Config{&first, &second} {
		c.Seed, c.StepBudget, c.Minutes, tdOf(c).Lambda = 0, 5, 0, 1
	}
	expect(map[string]any{"seed": 0, "steps": 5, "td.lambda": 1.0}, first, second)
}

var badConfigs = map[string]string{
	"# nothing":                                 "c.toml: the config is empty",
	"sede = 1":                                  `c.toml:1: unknown key "sede"; did you mean "seed"?`,
	"[[games]]\n[games.td]\nlamda = 1":          `c.toml:3: unknown key "lamda"; did you mean "lambda"?`,
	"\nsteps = 'many'":                          "c.toml:2: steps: expected a whole number",
	"steps = -1":                                "c.toml:1: steps: must be from 0",
	"minutes = nan":                             "c.toml:1: minutes: must be from 0",
	"steps = 1\nminutes = 1":                    "c.toml:2: minutes: give a budget of steps or of minutes, not both",
	"workers = 100000":                          "c.toml:1: workers: must be from 1 to 1024, not 100000",
	"algo = 'pop'":                              `c.toml:1: algo: unknown value "pop"`,
	"version = 2":                               "c.toml:1: version: this release reads version 1, not 2",
	"[td]\nlambda = 2.0":                        "c.toml:2: td.lambda: must be from 0 to 1, not 2",
	"algo = 'ppo'\n[ppo]\nenvs = 0":             "c.toml:3: ppo.envs: must be from 1",
	"game = 'thieves-of-egipt'":                 `c.toml:1: game: unknown game "thieves-of-egipt"; did you mean "thieves-of-egypt"?`,
	"[test]\nagents = ['gredy']":                `c.toml:2: test.agents: unknown agent "gredy"`,
	"validation.deals = 'pysol:1-9'":            "c.toml:1: validation.deals: 500 episodes were asked for, but pysol:1-9 holds 9 deals",
	"[[games]]\n[[games]]":                      `c.toml: game "thieves-of-egypt" is listed twice`,
	"pool = 1\n[[games]]\npool = -1":            `c.toml:3: pool: must be from 0`,
	"[[games]]\nalgo = 'ppo'\nppo.envs = 99999": "c.toml:3: ppo.envs: must be from 1",
	"search.rate = 1.0\n[td]\nrate = 2.0":       "c.toml:3: td.rate: must be from",
	"algo = 'ppo'\nppo = {envs = 16000}":        `c.toml: for "thieves-of-egypt": ppo.horizon: must be from 1 to 8, not 32`,
}

func TestBadConfigsNameThePlace(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range badConfigs {
		must(t, os.WriteFile("c.toml", []byte(text), 0o644))
		if _, err := Prepare(Request{Config: "c.toml"}); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: error = %v, want %s", text, err, want)
		}
	}
}

func TestBadOverridesAreNamed(t *testing.T) {
	for key, value := range map[string]any{"workers": 0, "game": "chess", "deals": "shufled", "ppo.reward": "win", "td.lamda": 1} {
		_, err := Prepare(Request{Overrides: map[string]any{key: value}})
		if bad, ok := errors.AsType[*userfile.OverrideError](err); !ok || bad.Key != key {
			t.Errorf("%s = %v: error = %v", key, value, err)
		}
	}
}

func TestAListIsNotValidatedOnItself(t *testing.T) {
	for _, c := range []struct {
		game, deals, heldOut string
		pool, size           int
	}{
		{"thieves-of-egypt", "pysol:1-2000", "shuffled", 0, 2000},
		{"thirty-nine-steps", "winnable:hard", "winnable:hard", 5, 5},
	} {
		jobs, err := Prepare(Request{Overrides: map[string]any{"game": c.game, "deals": c.deals, "pool": c.pool}})
		must(t, err)
		if j := jobs[0]; j.ValidationDeals.Name() != c.heldOut || !cmp.Equal(sourceNames(j.TestDeals), []string{c.heldOut}) || j.Source.Len() != c.size {
			t.Errorf("%s: validation on %s, test on %s, training on %d deals", c.deals, j.ValidationDeals.Name(), sourceNames(j.TestDeals), j.Source.Len())
		}
	}
}

// A shipped config gives the same bytes everywhere only if it fixes steps and workers.
func TestShippedConfigsAreRepeatable(t *testing.T) {
	files, err := fs.Glob(configs.FS, "train/*.toml")
	must(t, err)
	for _, file := range append(files, "quickstart.toml") {
		f, err := ReadFile(strings.TrimSuffix(path.Base(file), ".toml"))
		must(t, err)
		// The default build refuses the torch back end.
		list, err := resolve(string(f.Text), map[string]any{"ppo.backend": "go"})
		must(t, err)
		for _, c := range list {
			if _, err := openJob(c); err != nil || c.StepBudget == 0 || !c.layers.Sets("steps") || !c.layers.Sets("workers") {
				t.Errorf("%s: a budget of %s and %d workers, both of which it must set; error %v", file, c.Budget(), c.Workers, err)
			}
		}
	}
}

func TestResumeRefusesOtherSettings(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, trainrun.ConfigFile), []byte("workers = 3\nseed = 1"), 0o644))
	file := filepath.Join(t.TempDir(), "c.toml")
	must(t, os.WriteFile(file, []byte("seed = 1"), 0o644))
	for _, config := range []string{"", file} {
		jobs, err := Prepare(Request{Config: config, Dir: dir, Resume: true, Overrides: map[string]any{"test.episodes": 0}})
		if err != nil || jobs[0].Workers != 3 || jobs[0].Seed != 1 {
			t.Errorf("config %q: %v", config, err)
		}
	}
	_, err := Prepare(Request{Dir: dir, Resume: true, Overrides: map[string]any{"td.epochs": 77}})
	wantError(t, err, ", not td.epochs = 77")
	_, err = Prepare(Request{Config: "quickstart", Dir: dir, Resume: true})
	wantError(t, err, "the number of its games is 1, not 2")
}

// Whatever resolves is stored in a form that resolves to the same.
func FuzzConfig(f *testing.F) {
	f.Add(twoGames)
	f.Add("algo = 'PPO'\n[[GAMES]]\nppo = {envs = 4}\ntest.agents = []")
	for text := range badConfigs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := resolve(text, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.toml") || strings.Contains(err.Error(), "\n") {
				t.Errorf("the error is %q", err)
			}
			return
		}
		stored, err := Encode(list...)
		must(t, err)
		again, err := resolve(string(stored), nil)
		must(t, err)
		must(t, SameRun(list, again))
		if storedAgain, err := Encode(again...); err != nil || string(storedAgain) != string(stored) {
			t.Errorf("stored as %q, then as %q, %v", stored, storedAgain, err)
		}
	})
}

func sourceNames(sources []deals.Source) (names []string) {
	for _, s := range sources {
		names = append(names, s.Name())
	}
	return names
}
