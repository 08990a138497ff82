package agents_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func episode(g *engine.Game, source string, index, steps int) agents.Episode {
	return agents.Episode{State: must(must(deals.Open(g, source, deals.Validation, 0)).Deal(index)), StepsLeft: steps}
}

// cards returns the cards that an agent gets home on each of the first n deals.
func cards(t *testing.T, g *engine.Game, source, spec string, n int) (each []int, total int) {
	t.Helper()
	agent := must(agents.Open(g, spec)).New()
	for i := range n {
		e := episode(g, source, i, env.DefaultMaxSteps)
		agent.Reset(uint64(i))
		if _, err := e.Play(agent, nil); err != nil {
			t.Fatalf("%s, %s, deal %d: %v", g.Name(), spec, i, err)
		}
		each, total = append(each, e.State.Home()), total+e.State.Home()
	}
	return each, total
}

func TestShippedAgentsOutplayGreedy(t *testing.T) {
	for _, name := range engine.Games() {
		g, source := must(engine.Load(name)), "shuffled"
		if g.StockSize() == 0 {
			source = "winnable:hard"
		}
		_, greedy := cards(t, g, source, "greedy", 40)
		for _, spec := range []string{"heuristic", "value"} {
			if _, total := cards(t, g, source, spec, 40); total <= greedy {
				t.Errorf("%s: %s gets %d cards home, greedy %d", name, spec, total, greedy)
			}
		}
	}
}

// The other games are won so often that a few deals cannot show a gain.
func TestSearchOutplaysItsNetwork(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps-stock"))
	_, value := cards(t, g, "shuffled", "value", 20)
	if _, planner := cards(t, g, "shuffled", "planner:budget=10", 20); planner <= value {
		t.Errorf("planner gets %d cards home, value %d", planner, value)
	}
}

func TestWithAllKnownMoreBudgetIsNeverWorse(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps"))
	less, few := cards(t, g, "shuffled", "planner:budget=1", 8)
	more, many := cards(t, g, "shuffled", "planner:budget=100", 8)
	for i := range less {
		if more[i] < less[i] {
			t.Errorf("deal %d: %d cards, but %d with more budget", i, less[i], more[i])
		}
	}
	if many == few {
		t.Error("the budget made no difference")
	}
}

func TestNothingCarriesOverBetweenEpisodes(t *testing.T) {
	g := must(engine.Load("thieves-of-egypt"))
	for _, spec := range []string{"random", "greedy", "rollout:samples=2", "heuristic", "ppo", "value", "planner:budget=50"} {
		play := func(agent agents.Agent, index, steps int) []engine.Move {
			e := episode(g, "shuffled", index, steps)
			agent.Reset(7)
			return must(e.Play(agent, nil))
		}
		factory := must(agents.Open(g, spec))
		used := factory.New()
		play(used, 1, 37)
		if !slices.Equal(play(used, 0, 150), play(factory.New(), 0, 150)) {
			t.Errorf("%s plays otherwise after another game", spec)
		}
	}
}

// A plan is for one position. Another move, as after a hint that the player
// ignores, must make the agent think again.
func TestAPlanIsCheckedAgainstTheRealPosition(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps-classic"))
	for _, spec := range []string{"heuristic", "value", "planner:budget=2"} {
		agent, e := must(agents.Open(g, spec)).New(), episode(g, "shuffled", 0, 300)
		agent.Reset(0)
		for e.StepsLeft > 0 && e.State.CanMove() {
			m := agent.Act(e.Turn(new(agents.Turn)))
			if m != agents.GiveUp && !e.State.Legal(m) {
				t.Fatalf("%s plays %v in\n%v", spec, m, e.State)
			}
			if moves := e.State.Moves(nil); m == agents.GiveUp || e.StepsLeft%3 == 0 {
				m = moves[e.StepsLeft%len(moves)]
			}
			if err := e.Apply(m); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// Given a step less than its win took, a planner that ignored the limit would play the same
// line and win no deal.
func TestPlannerKeepsToTheStepLimit(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps-mini"))
	agent := must(agents.Open(g, "planner:budget=20")).New()
	play := func(deal, steps int) (moves int, won bool) {
		e := episode(g, "screened", deal, steps)
		agent.Reset(0)
		moves = len(must(e.Play(agent, nil)))
		return moves, e.State.Won()
	}
	shorter := 0
	for deal := range 20 {
		if moves, won := play(deal, 1000); won {
			if _, won := play(deal, moves-1); won {
				shorter++
			}
		}
	}
	if shorter == 0 {
		t.Error("it found no shorter win under a lower limit")
	}
}

func TestValueExplainsEachMoveByTheBestChoiceThatItBegins(t *testing.T) {
	g := must(engine.Load("thieves-of-egypt"))
	agent, e := must(agents.Open(g, "value")).New().(agents.Explainer), episode(g, "shuffled", 0, 150)
	judge := value.Judge{Net: must(value.Shipped(g))}
	agent.Reset(0)
	var line []engine.Move // the rest of the best choice
	var chosen value.Value
	for e.StepsLeft > 0 {
		m := agent.Act(e.Turn(new(agents.Turn)))
		best := map[engine.Move]value.Value{}
		if len(line) > 0 {
			best[line[0]] = chosen
		} else {
			chosen = value.Value{}
			for choice, next := range judge.Choices(new(judge.Reset(&e.State.View))) {
				v, moves := judge.Value(next), judge.Line(nil, choice)
				if v.Score() > best[moves[0]].Score() {
					best[moves[0]] = v
				}
				if v.Score() > chosen.Score() {
					chosen, line = v, moves
				}
			}
		}
		why := agent.Explain()
		if m != line[0] || len(why.Moves) != len(best) {
			t.Fatalf("%v is explained by %+v, but the choices are %v", m, why, best)
		}
		for i, m := range why.Moves {
			if why.Scores[i] != float64(best[m].Win) {
				t.Fatalf("%v has the score %v, want %v", m, why.Scores[i], best[m].Win)
			}
		}
		must(0, e.Apply(m))
		line = line[1:]
	}
}

func TestAnIllegalMoveChangesNothing(t *testing.T) {
	e := episode(must(engine.Load("thieves-of-egypt")), "shuffled", 0, 10)
	before := e
	if err := e.Apply(engine.Redeal); !errors.Is(err, engine.ErrIllegalMove) || e != before {
		t.Errorf("error %v, with %d steps left", err, e.StepsLeft)
	}
}

func TestSpecs(t *testing.T) {
	g := must(engine.Load("thieves-of-egypt"))
	f := must(agents.Open(g, "Planner:budget=500, seed=1,thoughtful=true"))
	if f.Options["budget"] != "500" || f.Seed != 1 || !f.Thoughtful || len(f.Model.Hash) != 64 {
		t.Errorf("got %+v", f)
	}

	path := filepath.Join(t.TempDir(), "rate=0.1.safetensors")
	if err := os.WriteFile(path, must(os.ReadFile("models/value/thieves-of-egypt.safetensors")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, spec := range []string{path, path + ":seed=3", "planner:model=" + path} {
		if got, err := agents.Open(g, spec); err != nil || got.Model.Hash != f.Model.Hash {
			t.Errorf("%s: %v", spec, err)
		}
	}

	for spec, want := range map[string]string{
		"gredy":                  `did you mean "greedy"?`,
		"":                       "unknown agent",
		"planner:budgte=5":       `did you mean "budget"?`,
		"planner:budget=0":       "budget must be a whole number from 1",
		"planner:500":            "name=value",
		"random:seed=1,seed=2":   "given twice",
		"greedy:thoughtful=yes":  "true or false",
		"heuristic:weights=none": "none: ",
		"missing.safetensors":    "missing.safetensors: ",
		"ppo:model=" + path:      "needs one trained by ppo",
		"models/value/thirty-nine-steps.safetensors": "thirty-nine-steps.safetensors: ",
	} {
		if _, err := agents.Open(g, spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", spec, err, want)
		}
	}
}

func TestOwnRules(t *testing.T) {
	rules := must(engine.Load("thieves-of-egypt")).Rules()
	rules.Name = "renamed"
	if _, err := agents.Open(must(engine.NewGame(rules)), "value"); err != nil {
		t.Errorf("the same rules under another name: %v", err)
	}
	rules.Name, rules.Redeals = "thieves-of-egypt", 2
	g := must(engine.NewGame(rules))
	if _, err := agents.Open(g, "value"); err == nil || !strings.Contains(err.Error(), "no value model is shipped") {
		t.Errorf("other rules under the same name: %v", err)
	}
	if _, total := cards(t, g, "shuffled", "heuristic", 5); total < 5*50 {
		t.Errorf("the untuned heuristic gets %d cards home in five games", total)
	}
}
