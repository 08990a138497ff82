package eval

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/internal/files/userfile"
)

const sample = `version = 1
seed = 5
episodes = 2000
agents = ["greedy", "heuristic"]
episodes_for = { heuristic = 500, "solver:nodes=9" = 50 }

[[games]]
game = "thieves-of-egypt"
labels = { greedy = "fixed order" }

[[games]]
game = "thirty-nine-steps"
deals = ["shuffled", "winnable:hard"]
agents = ["random", "solver:nodes=9"]
seed = 0
split = "validation"
`

func loadText(t *testing.T, text string, flags Overrides) ([]Suite, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.toml", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	suites, _, err := LoadConfig("c.toml", flags)
	return suites, err
}

func describe(suites []Suite) (lines []string) {
	for _, s := range suites {
		line := fmt.Sprint(s.Game.Name(), " ", s.Deals, " ", s.Split, " ", s.Seed, " ", s.Episodes)
		for _, f := range s.Agents {
			line += " " + f.Name
		}
		if s.Solver != nil {
			line += fmt.Sprint(" nodes=", s.Solver.Nodes)
		}
		lines = append(lines, strings.ReplaceAll(fmt.Sprint(line, " ", s.EpisodesFor, s.Labels), "map", ""))
	}
	return lines
}

func TestFlagsOverGamesOverTheTop(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		flags Overrides
		want  []string
	}{
		"config alone": {sample, Overrides{}, []string{
			"thieves-of-egypt shuffled test 5 2000 greedy heuristic [heuristic:500] [greedy:fixed order]",
			"thirty-nine-steps shuffled validation 0 2000 random nodes=9 [solver:50] []",
			"thirty-nine-steps winnable:hard validation 0 2000 random nodes=9 [solver:50] []",
		}},
		"episodes cap every agent": {sample, Overrides{Episodes: new(100), Deals: []string{"shuffled"}, Seed: new(uint64(1))}, []string{
			"thieves-of-egypt shuffled test 1 100 greedy heuristic [] [greedy:fixed order]",
			"thirty-nine-steps shuffled validation 1 100 random nodes=9 [solver:50] []",
		}},
		"games keep their settings": {sample, Overrides{Games: []string{"thirty-nine-steps-mini", "Thieves-of-Egypt"}, Agents: []string{"greedy"}}, []string{
			"thirty-nine-steps-mini shuffled test 5 2000 greedy [] []",
			"thieves-of-egypt shuffled test 5 2000 greedy [] [greedy:fixed order]",
		}},
		"no game means those that fit": {"version = 1", Overrides{Agents: []string{"greedy"}, Deals: []string{"winnable"}}, []string{
			"thirty-nine-steps winnable test 0 0 greedy [] []",
			"thirty-nine-steps-mini winnable test 0 0 greedy [] []",
		}},
	} {
		suites, err := loadText(t, c.text, c.flags)
		if diff := cmp.Diff(c.want, describe(suites)); err != nil || diff != "" {
			t.Errorf("%s: error %v; -want +got:\n%s", name, err, diff)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{sample, "\n", ` the file is empty`},
		{"version = 1", "version = 2", `1: version: this release reads version 1, not 2`},
		{"seed = 5", "sead = 5", `2: unknown key "sead"; did you mean "seed"`},
		{"seed = 5", "max_steps = 0", `2: max_steps: must be from 1 to 100000, not 0`},
		{"seed = 0", "episodes = 0", `15: episodes: must be from 1 to`},
		{"seed = 0", "episodes = 1.5", `15: .*expected a whole number`},
		{"{ heuristic", "{ heuristik", `5: episodes_for: unknown agent "heuristik"; did you mean "heuristic"`},
		{"{ greedy", "{ random", `9: labels: unknown agent "random"`},
		{`"validation"`, `"valid"`, `16: split: unknown split`},
		{`["shuffled", "winnable:hard"]`, `[]`, `13: deals: the list is empty`},
		{`["random", `, `[3, `, `14: agents: item 1 is not text`},
		{`"random"`, `"randon"`, `14: unknown agent "randon"; did you mean "random"`},
		{`"winnable:hard"`, `"winnable:hrad"`, `13: .*did you mean "winnable:hard"`},
		{`"thirty-nine-steps"`, `"thirty-nine"`, `12: unknown game`},
		{`game = "thirty-nine-steps"`, ``, `11: game: missing`},
	} {
		_, err := loadText(t, strings.Replace(sample, c[0], c[1], 1), Overrides{})
		if err == nil || !regexp.MustCompile(`^c\.toml:`+c[2]).MatchString(err.Error()) {
			t.Errorf("with %s: error %v, want %s", c[1], err, c[2])
		}
	}
}

func TestShippedConfigsOpen(t *testing.T) {
	names, _ := userfile.EvalConfigs.List()
	for _, name := range names {
		if _, _, err := LoadConfig(name, Overrides{}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, _, err := LoadConfig("baseline", Overrides{}); err == nil || !strings.Contains(err.Error(), `did you mean "baselines"`) {
		t.Errorf("error %v", err)
	}
}
