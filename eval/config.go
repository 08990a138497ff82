package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/configs"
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
	config := &configs.Config{}
	if nameOrPath != "" {
		if config, err = configs.Load(nameOrPath); err != nil {
			return nil, 0, err
		}
	}
	over := configs.Settings{Split: o.Split, Seed: o.Seed, Episodes: o.Episodes, Thoughtful: o.Thoughtful}
	if len(o.Agents) > 0 {
		over.Agents = o.Agents
	}
	if len(o.Deals) > 0 {
		over.Deals = o.Deals
	}
	if config.MaxSteps != nil {
		maxSteps = *config.MaxSteps
	}
	// Where no game was chosen, those are left out that the agents or the deals do not fit.
	entries, chosen := config.Entries(o.Games, over)
	ofUser := nameOrPath != "" && !configs.Shipped(nameOrPath)
	var unfit error
	for _, e := range entries {
		more, err := openEntry(config, e, written{game: len(o.Games) > 0 || ofUser && chosen, agents: over.Agents != nil || ofUser, deals: over.Deals != nil || ofUser})
		if _, unusable := errors.AsType[userfile.UnusableError](err); unusable || err != nil && chosen {
			return nil, maxSteps, err
		}
		suites, unfit = append(suites, more...), cmp.Or(unfit, err)
	}
	if len(suites) == 0 {
		return nil, maxSteps, unfit
	}
	return suites, maxSteps, nil
}

// written says which names of an entry a user wrote, and so may have meant as files.
type written struct{ game, agents, deals bool }

// openEntry returns a game's suites, one for each deal source.
func openEntry(config *configs.Config, e configs.Entry, own written) (suites []Suite, err error) {
	suite := Suite{Split: e.Split, Seed: e.Seed, Episodes: e.Episodes, EpisodesFor: map[string]int{}, Labels: map[string]string{}}
	if suite.Game, err = userfile.OpenNamed(e.Game, own.game, engine.Load); err != nil {
		return nil, config.Place(e.Game, err)
	}
	if e.Agents == nil {
		e.Agents, own.agents = baselines(suite.Game), false
	}
	for _, spec := range e.Agents {
		name, err := suite.addAgent(spec, own.agents, e.Thoughtful)
		if err != nil {
			return nil, config.Place(spec, err)
		}
		if n, ok := e.EpisodesFor[spec]; ok {
			suite.EpisodesFor[name] = n
		}
		if label, ok := e.Labels[spec]; ok {
			suite.Labels[name] = label
		}
	}
	if e.Deals == nil {
		e.Deals, own.deals = []string{"shuffled"}, false
	}
	for _, suite.Deals = range e.Deals {
		if err := suite.openAhead(own.deals); err != nil {
			return nil, config.Place(suite.Deals, err)
		}
		suites = append(suites, suite)
	}
	return suites, nil
}

// IsShippedConfig reports whether an evaluation config of that name is built in.
func IsShippedConfig(name string) bool { return configs.Shipped(name) }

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
