package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/trainrun"
)

// Overrides replace the settings of an evaluation config, as the flags of
// "patience eval" do. A field with its zero value replaces nothing.
type Overrides struct {
	// Games pick among the config's games. One that it lacks takes the settings at
	// its top.
	Games []string
	// Agents are specs as [agents.Open] takes them, or "solver" or "solver:nodes=N".
	Agents []string
	Deals  []string
	Split  deals.Split
	Seed   *uint64
	// Episodes also caps the numbers that the config gives to single agents.
	Episodes   *int
	Thoughtful *bool
}

// LoadConfig returns the suites of an evaluation config, and its step limit, or 0 if
// it sets none. The config is a TOML file, or else the shipped one of that name; no
// name is a config that sets nothing. docs/evaluation.md describes the keys.
func LoadConfig(nameOrPath string, o Overrides) (suites []Suite, maxSteps int, err error) {
	config := &configFile{}
	if nameOrPath != "" {
		text, err := userfile.EvalConfigs.Read(nameOrPath)
		if err == nil {
			config, err = parseConfig(nameOrPath, text)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	games, chosen := config.choose(o.Games)
	ofUser := nameOrPath != "" && !userfile.EvalConfigs.Has(nameOrPath)
	own := written{game: len(o.Games) > 0 || ofUser && chosen, agents: len(o.Agents) > 0 || ofUser, deals: len(o.Deals) > 0 || ofUser}
	var unfit error
	for _, layers := range games {
		s, game, err := config.settingsOf(append(layers, o.layers()...)...)
		if err != nil {
			return nil, 0, err
		}
		// The flag caps what the config gives to single agents.
		maps.DeleteFunc(s.EpisodesFor, func(_ string, n int) bool { return o.Episodes != nil && n >= s.Episodes })
		// Where no game was chosen, those are left out that the agents or the deals do not fit.
		more, err := config.open(game, s, own)
		if _, unusable := errors.AsType[userfile.UnusableError](err); unusable || err != nil && chosen {
			return nil, config.maxSteps, err
		}
		suites, unfit = append(suites, more...), cmp.Or(unfit, err)
	}
	if len(suites) == 0 {
		return nil, config.maxSteps, unfit
	}
	return suites, config.maxSteps, nil
}

// layers returns the keys that the overrides set.
func (o Overrides) layers() userfile.Layers {
	values := userfile.Table{}
	for key, value := range map[string]any{
		"agents": o.Agents, "deals": o.Deals, "split": o.Split, "seed": o.Seed, "episodes": o.Episodes, "thoughtful": o.Thoughtful,
	} {
		if v := reflect.ValueOf(value); !v.IsZero() && (v.Kind() != reflect.Slice || v.Len() > 0) {
			values[key] = reflect.Indirect(v).Interface()
		}
	}
	return userfile.Overrides(values)
}

// choose returns the layers of each game to play. Those that are named replace the config's own, and keep
// the settings that it has for them. Where neither has any, they are the built-in games, and chosen is false.
func (c *configFile) choose(named []string) (games []userfile.Layers, chosen bool) {
	chosen = len(named)+len(c.Games) > 0
	if !chosen {
		named = engine.Games()
	}
	for _, name := range named {
		for _, table := range c.GamesNamed(name) {
			layers := userfile.Layers{table}
			if table.Empty() || userfile.Bare(name) != name {
				layers = append(layers, userfile.Overrides(userfile.Table{"game": name})...)
			}
			games = append(games, layers)
		}
	}
	for i := 0; len(named) == 0 && i < len(c.Games); i++ {
		games = append(games, userfile.Layers{c.Games[i]})
	}
	return games, chosen
}

// written says which names of a game's settings a user wrote, and so may have meant as files.
type written struct{ game, agents, deals bool }

// open returns a game's suites, one for each deal source.
func (c *configFile) open(game string, s settings, own written) (suites []Suite, err error) {
	suite := Suite{Split: s.Split, Seed: s.Seed, Episodes: s.Episodes, EpisodesFor: map[string]int{}, Labels: map[string]string{}}
	if suite.Game, err = userfile.OpenNamed(game, own.game, engine.Load); err != nil {
		return nil, c.place(game, err)
	}
	specs, _ := names(s.Agents)
	sources, _ := names(s.Deals)
	if specs == nil {
		specs, own.agents = baselines(suite.Game), false
	}
	for _, spec := range specs {
		name, err := suite.addAgent(spec, own.agents, s.Thoughtful)
		if err != nil {
			return nil, c.place(spec, err)
		}
		if n, ok := s.EpisodesFor[spec]; ok {
			suite.EpisodesFor[name] = n
		}
		if label, ok := s.Labels[spec]; ok {
			suite.Labels[name] = label
		}
	}
	if sources == nil {
		sources, own.deals = []string{"shuffled"}, false
	}
	for _, suite.Deals = range sources {
		if err := suite.openAhead(own.deals); err != nil {
			return nil, c.place(suite.Deals, err)
		}
		suites = append(suites, suite)
	}
	return suites, nil
}

// addAgent adds the agent of a spec, which a user wrote or else is ours, and returns its name in
// the suite. Beside those of [agents.Open] there are "solver" and "solver:nodes=N".
func (s *Suite) addAgent(spec string, written, thoughtful bool) (name string, err error) {
	name, option, hasOption := strings.Cut(strings.ToLower(userfile.Bare(spec)), ":")
	if name != SolverName {
		f, err := userfile.OpenNamed(spec, written, func(spec string) (agents.Factory, error) { return agents.Open(s.Game, spec) })
		f.Thoughtful = f.Thoughtful || thoughtful
		s.Agents = append(s.Agents, f)
		return f.Name, err
	}
	if err := userfile.CheckWord(name, "agent", trainrun.IsModel); err != nil && written && userfile.Bare(spec) == spec {
		return "", err
	}
	if s.Solver != nil {
		return "", errors.New("the solver is named twice")
	}
	s.Solver = &solver.Options{}
	if hasOption {
		digits, ok := strings.CutPrefix(option, "nodes=")
		if s.Solver.Nodes, err = strconv.Atoi(digits); !ok || err != nil || s.Solver.Nodes < 1 {
			return "", fmt.Errorf("agent %q: the solver's one option is nodes=N, with N a whole number from 1", spec)
		}
	}
	return name, nil
}

// baselines returns the agents to play when none is named: the quick ones that
// can play the game.
func baselines(game *engine.Game) []string {
	return slices.DeleteFunc([]string{"random", "greedy", "heuristic", "value"}, func(name string) bool {
		_, err := agents.Open(game, userfile.Shipped+name)
		return err != nil
	})
}

// SuitesOf returns the suites of a stored run, for [Run] to resume it with. It opens each
// agent and each source anew by its name, so all must be ones that [agents.Open] and
// [deals.Open] know. Resuming the run then finds whether any has changed.
func SuitesOf(run *runs.Run) ([]Suite, error) {
	suites := make([]Suite, len(run.Suites))
	for i, s := range run.Suites {
		if s.Kind == deals.KindCustom {
			return nil, fmt.Errorf("%s: cannot resume: only the program that made the deals of %s can deal them", run.Dir, s.Deals)
		}
		suites[i] = Suite{
			Game: run.Game(i), Deals: s.Deals, Split: deals.Split(s.Split), Seed: s.Seed,
			EpisodesFor: map[string]int{}, Labels: map[string]string{},
		}
		if err := suites[i].openAhead(false); err != nil {
			return nil, fmt.Errorf("%s: cannot resume: %w", run.Dir, err)
		}
		for _, a := range s.Agents {
			spec := a.Spec
			if a.Solver {
				spec += ":nodes=" + a.Options["nodes"]
			}
			name, err := suites[i].addAgent(spec, false, a.Thoughtful)
			if err != nil {
				return nil, fmt.Errorf("%s: cannot resume: %w", run.Dir, err)
			}
			suites[i].EpisodesFor[name], suites[i].Labels[name] = a.Episodes, a.Name
		}
	}
	return suites, nil
}
