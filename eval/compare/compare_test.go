package compare

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/model"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// outcomes writes a CSV in which each agent, given as "name from to", wins the
// deals of those numbers among 100. The rows of every other agent run backwards.
func outcomes(t *testing.T, players ...string) string {
	t.Helper()
	lines := []string{"agent,game,deal,won,cards"}
	for i, p := range players {
		var name string
		var from, to int
		must(fmt.Sscan(p, &name, &from, &to))
		for deal := 1; deal <= 100; deal++ {
			outcome := "false,54"
			if deal >= from && deal <= to {
				outcome = "true,104"
			}
			lines = append(lines, fmt.Sprintf("%s,thieves-of-egypt,pysol:%d,%s", name, deal, outcome))
		}
		if i%2 == 1 {
			slices.Reverse(lines[len(lines)-100:])
		}
	}
	return write(t, strings.Join(lines, "\n"))
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "o.csv")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// run evaluates greedy on five deals of Thieves of Egypt, unless change says otherwise.
func run(t *testing.T, change func(*eval.Suite, *eval.Options)) string {
	t.Helper()
	game := must(engine.Load("thieves-of-egypt"))
	s := eval.Suite{Game: game, Episodes: 5, Agents: []agents.Factory{must(agents.Open(game, "greedy"))}}
	opts := eval.Options{Out: t.TempDir()}
	if change != nil {
		change(&s, &opts)
	}
	must(eval.Run(t.Context(), []eval.Suite{s}, opts))
	return opts.Out
}

type output struct {
	Agents, Pairs, Methods, Disagreements []map[string]any
	Notes, Verdicts                       []string
}

func decode(c *Comparison, err error) (out output) {
	var b bytes.Buffer
	must(0, must(c, err).Write(&b, "json"))
	must(0, json.Unmarshal(b.Bytes(), &out))
	return out
}

func wantFields(t *testing.T, row, want map[string]any) {
	t.Helper()
	for key, value := range want {
		x, isNumber := value.(float64)
		if y, ok := row[key].(float64); isNumber && ok && math.Abs(x-y) < 1e-9 || row[key] == value {
			continue
		}
		t.Errorf("%s is %v, want %v, in %v", key, row[key], value, row)
	}
}

func wantAmong(t *testing.T, list []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !slices.ContainsFunc(list, func(s string) bool { return strings.Contains(s, part) }) {
			t.Errorf("%q is not among %q", part, list)
		}
	}
}

func TestPolicies(t *testing.T) {
	out := decode(Policies(t.Context(), []string{outcomes(t, "a 1 50", "b 1 56", "c 3 80")}, 3))
	// Six to none has p = 2/64, which passes alone but not as the last of three unless the others do.
	wantFields(t, out.Pairs[0], map[string]any{
		"a": "a", "b": "b", "episodes": 100.0, "only_a": 0.0, "only_b": 6.0, "difference": -0.06,
		"cards_difference": -3.0, "p": 2.0 / 64, "p_holm": 2.0 / 64, "verdict": "worse",
	})
	// Thirty to two has p = 2(1 + 32 + 496)/2³², the least of three.
	wantFields(t, out.Pairs[1], map[string]any{"b": "c", "only_a": 2.0, "only_b": 30.0, "p_holm": 3 * 2 * 529 / math.Exp2(32)})
	if got := fmt.Sprint(out.Disagreements[0]["ids"]); got != "[pysol:1 pysol:2]" {
		t.Errorf("a alone won %s", got)
	}
	wantAmong(t, out.Verdicts, "a is worse than b: -6.0 points", "b is worse than c: -22.0 points")

	out = decode(Policies(t.Context(), []string{outcomes(t, "a 1 56", "b 1 50", "c 1 56")}, 3))
	wantFields(t, out.Pairs[0], map[string]any{"p": 2.0 / 64, "p_holm": 6.0 / 64, "verdict": "not separable"})
	wantFields(t, out.Pairs[1], map[string]any{"p": 1.0, "difference": 0.0, "deals_needed": nil})
	wantAmong(t, out.Verdicts, "They won equally many", "b and c are not separable", "A fresh run would need about")
}

func TestRunsArePairedOnTheDealsTheyShare(t *testing.T) {
	short := run(t, func(s *eval.Suite, _ *eval.Options) { s.Episodes, s.Agents[0].Thoughtful = 1, true })
	long := run(t, nil)
	out := decode(Policies(t.Context(), []string{long, short}, 3))
	wantFields(t, out.Pairs[0], map[string]any{
		"a": "greedy (" + long + ")", "b": "greedy (" + short + ")", "episodes": 1.0, "a_thoughtful": false, "b_thoughtful": true, "b_bound": false,
	})
	wantAmong(t, out.Notes, "† Saw the stock's order", "different numbers of deals")
	wantAmong(t, out.Verdicts, short+") † are not separable")
}

func TestACSVMeetsARunByIDOrHash(t *testing.T) {
	dir := run(t, func(s *eval.Suite, _ *eval.Options) { s.Deals, s.Episodes = "pysol:32001-32002", 0 })
	out := decode(Policies(t.Context(), []string{write(t, "deal,won\nAA902C9B97324AEB,yes\npysol:32001,yes"), dir}, 3))
	wantFields(t, out.Pairs[0], map[string]any{"a": "o", "deals": "pysol:32001-32002", "episodes": 2.0, "cards_difference": nil})

	out = decode(Policies(t.Context(), []string{run(t, nil), write(t, "deal,won\nshuffled/test/0/4,no")}, 3))
	wantFields(t, out.Pairs[0], map[string]any{"episodes": 1.0})
}

func TestUnlikeRunsAreRefusedByName(t *testing.T) {
	base := run(t, nil)
	newer := run(t, nil)
	manifest := filepath.Join(newer, "manifest.json")
	must(0, os.WriteFile(manifest, bytes.Replace(must(os.ReadFile(manifest)), []byte(`"max_steps"`), []byte(`"env_version": 99, "max_steps"`), 1), 0o644))
	pysol := func(numbers string) string {
		return run(t, func(s *eval.Suite, _ *eval.Options) { s.Deals = "pysol:" + numbers })
	}
	for want, paths := range map[string][]string{
		"the environment versions differ":     {base, newer},
		"the step limits differ: 1000 and 50": {base, run(t, func(_ *eval.Suite, o *eval.Options) { o.MaxSteps = 50 })},
		"o.csv:2 is a win in 1001 steps":      {base, write(t, "deal,won,steps\nshuffled/test/0/0,true,1001")},
		"(test split, seed 0) and thieves-of-egypt, shuffled (test split, seed 1)": {
			base, run(t, func(s *eval.Suite, _ *eval.Options) { s.Seed = 1 }),
		},
		"the rules of thieves-of-egypt differ: redeals is 1 and 2": {base, run(t, func(s *eval.Suite, _ *eval.Options) {
			rules := s.Game.Rules()
			rules.Redeals = 2
			s.Game = must(engine.NewGame(rules))
		})},
		"the games differ": {base, run(t, func(s *eval.Suite, _ *eval.Options) { s.Game = must(engine.Load("thirty-nine-steps")) })},
		"and they share 2": {pysol("1-5"), pysol("4-8")},
		"is given twice":   {base, base + "/."},
		"no two agents":    {base},
	} {
		if _, err := Policies(t.Context(), paths, 3); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func methods(texts ...string) (list []Method) {
	for _, text := range texts {
		list = append(list, must(ParseMethod(text)))
	}
	return list
}

func TestMethods(t *testing.T) {
	// The best seed of td beats every seed of ppo, but td as a method does not.
	path := outcomes(t, "runs/td-1 1 20", "runs/td-2 1 50", "runs/td-3 1 60", "runs/td-4 1 70", "runs/td-5 1 95",
		"ppo1 1 50", "ppo2 1 52", "ppo3 1 54", "ppo4 1 56", "ppo5 1 58", "weak 1 5", "other 1 1")
	out := decode(Methods(t.Context(), []string{path}, methods("td=*td-*", "ppo=ppo?")))
	wantFields(t, out.Methods[0], map[string]any{"method": "td", "seeds": 5.0, "episodes": 100.0, "mean": 0.59, "iqm": 0.6})
	wantFields(t, out.Pairs[0], map[string]any{"difference": 0.05, "iqm_difference": 0.06, "verdict": "not separable"})
	if strings.Contains(fmt.Sprint(out.Notes, out.Verdicts), "fewer than") {
		t.Errorf("five seeds are warned of: %q", out.Notes)
	}

	out = decode(Methods(t.Context(), []string{path}, methods("ppo*", "weak")))
	wantAmong(t, out.Notes, "Warning: weak has fewer than 5 training seeds")
	wantAmong(t, out.Verdicts, "ppo* is better than weak: +49.0 points", "do not rely on this")

	for want, list := range map[string][]Method{
		`no agent matches "dqn*"; the agents are runs/td-1,`: methods("ppo*", "dqn*"),
		"ppo1 matches both":       methods("ppo*", "ppo1"),
		"two methods are named x": methods("x=ppo*", "x=weak"),
	} {
		if _, err := Methods(t.Context(), []string{path}, list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestOneModelIsNotTwoSeeds(t *testing.T) {
	withModel := func(s *eval.Suite, _ *eval.Options) { s.Agents[0].Model = &model.Info{Hash: "same"} }
	_, err := Methods(t.Context(), []string{run(t, withModel), run(t, withModel)}, methods("greedy", "x"))
	if err == nil || !strings.Contains(err.Error(), "are the same model") {
		t.Errorf("error %v", err)
	}
}

func TestTheValuesAreThoseOfTheTables(t *testing.T) {
	path := outcomes(t, "a1 1 50", "a2 1 56", "b1 3 80", "b2 1 90")
	c := must(Policies(t.Context(), []string{path}, 0))
	out, agent, pair := decode(c, nil), c.Agents[2], c.AgentPairs[1]
	wantFields(t, out.Agents[2], map[string]any{"agent": agent.Name, "wins": float64(agent.Wins), "ci_low": agent.WinRate.Low, "game": agent.Game})
	wantFields(t, out.Pairs[1], map[string]any{"a": pair.A.Name, "difference_high": pair.WinRate.High, "p_holm": pair.PHolm})
	if pair.B.Name != "b1" || pair.Verdict != Worse || !slices.Equal(pair.OnlyA, []string{"pysol:1", "pysol:2"}) || len(c.AgentPairs) != 6 {
		t.Errorf("the second of %d pairs is %+v", len(c.AgentPairs), pair)
	}

	c = must(Methods(t.Context(), []string{path}, methods("a*", "b*")))
	if m, p := c.Methods[1], c.MethodPairs[0]; m.Seeds != 2 || math.Abs(m.Mean.Value-0.84) > 1e-9 || math.Abs(p.WinRate.Value+0.31) > 1e-9 {
		t.Errorf("the second method is %+v, and the pair %+v", m, p)
	}
	if _, err := Methods(t.Context(), []string{path}, []Method{{}, {}}); err == nil {
		t.Error("methods with no pattern were compared")
	}
}

func TestSuitesOfOneRunOnTheSameDealsMeet(t *testing.T) {
	game, dir := must(engine.Load("thieves-of-egypt")), t.TempDir()
	var suites []eval.Suite
	for _, spec := range []string{"greedy", "random", "greedy"} {
		suites = append(suites, eval.Suite{Game: game, Episodes: 3, Agents: []agents.Factory{must(agents.Open(game, spec))}})
	}
	must(eval.Run(t.Context(), suites, eval.Options{Out: dir}))
	if c := must(Policies(t.Context(), []string{dir}, 0)); len(c.AgentPairs) != 3 || c.Agents[2].Name != "greedy (3)" {
		t.Errorf("the agents are %+v", c.Agents)
	}
}

func TestACSVOfBuiltDealsIsNoted(t *testing.T) {
	const row = ",thirty-nine-steps,winnable:easy/test/0/0,1\n"
	wantAmong(t, must(Policies(t.Context(), []string{write(t, "agent,game,deal,won\na"+row+"b"+row)}, 0)).Notes, "built backwards")
}

func TestSuitesOfOneRunStayApartAndRepeatedDealsCountOnce(t *testing.T) {
	game := must(engine.Load("thieves-of-egypt"))
	var twice bytes.Buffer
	for r, err := range deals.Records(game, must(deals.Open(game, "pysol:1", deals.Test, 0)), 1) {
		w := gamefile.NewWriter(&twice)
		must(0, errors.Join(err, w.Write(r), w.Write(r)))
	}
	players := []agents.Factory{must(agents.Open(game, "greedy")), must(agents.Open(game, "random"))}
	dir := t.TempDir()
	must(eval.Run(t.Context(), []eval.Suite{
		{Game: game, Deals: "pysol:1-3", Agents: players}, {Game: game, Deals: write(t, twice.String()), Agents: players},
	}, eval.Options{Out: dir}))
	c := must(Policies(t.Context(), []string{dir}, 0))
	if len(c.AgentPairs) != 2 || c.AgentPairs[0].Episodes != 3 || c.AgentPairs[1].Episodes != 1 {
		t.Errorf("the pairs are %+v", c.AgentPairs)
	}
	wantAmong(t, c.Notes, "holds some deals more than once")
}
