package runs

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/model"
)

// Version is the version of the format that this release writes.
const Version = 1

// Limits on a run, all far above real use.
const (
	maxAgents = 1000 // in one suite
	maxSuites = 1000
)

// A Manifest is all that a run's results depend on.
type Manifest struct {
	Version    int    `json:"version"`
	EnvVersion int    `json:"env_version"`
	Build      string `json:"build"`
	// Kernels is "fma", "neon" or "portable". The results of a network in floats may differ between them.
	Kernels  string  `json:"kernels"`
	MaxSteps int     `json:"max_steps"`
	Shard    Shard   `json:"shard"`
	Suites   []Suite `json:"suites"`
}

// A Suite is agents that play the same deals of one game.
type Suite struct {
	Rules     engine.Rules `json:"rules"`
	RulesHash string       `json:"rules_hash"`
	Deals     string       `json:"deals"`
	// Kind is the kind of the deals' source.
	Kind deals.Kind `json:"kind,omitempty"`
	// Split and Seed fix generated deals. Those of any other source have neither,
	// and DealsHash stands for their cards.
	Split     string  `json:"split,omitempty"`
	Seed      uint64  `json:"seed"`
	DealsHash string  `json:"deals_hash,omitempty"`
	Agents    []Agent `json:"agents"`
}

// An Agent is one player of a suite.
type Agent struct {
	// Name is its label in tables, and Spec the name that it was opened by.
	Name string `json:"name"`
	Spec string `json:"spec"`
	// PlayVersion is the version of the agent's play.
	PlayVersion int `json:"play_version,omitempty"`
	// Episodes is the number of deals that it plays, from the first, in all shards.
	Episodes int    `json:"episodes"`
	Seed     uint64 `json:"seed"`
	// Thoughtful is set if it saw the stock's order, as the solver always does.
	Thoughtful bool              `json:"thoughtful,omitempty"`
	Solver     bool              `json:"solver,omitempty"`
	Options    map[string]string `json:"options,omitempty"`
	// Model is the summary of its model, if it has one.
	Model *model.Info `json:"model,omitempty"`
	// Mask names the mask that it chose its moves under, if it says.
	Mask string `json:"mask,omitempty"`
	// TestDeals is set if test deals went into its model or weights.
	TestDeals bool `json:"test_deals,omitempty"`
}

// EpisodeSeed returns the seed that the agent is reset with for the deal at index.
func (a *Agent) EpisodeSeed(index int) uint64 { return seed.Derive(a.Seed, uint64(index)) }

// Check reports the first value that no run can have.
func (m *Manifest) Check() error {
	_, err := m.games()
	return err
}

// games checks the manifest and returns each suite's game.
func (m *Manifest) games() ([]*engine.Game, error) {
	switch {
	case m.MaxSteps < 1 || m.MaxSteps > limit.StoredSteps:
		return nil, fmt.Errorf("the step limit must be from 1 to %d, not %d", limit.StoredSteps, m.MaxSteps)
	case len(m.Suites) < 1 || len(m.Suites) > maxSuites:
		return nil, fmt.Errorf("a run has from 1 to %d pairs of game and deal source, not %d", maxSuites, len(m.Suites))
	case m.Shard != Shard{} && !m.Shard.valid():
		return nil, errShard
	}
	games := make([]*engine.Game, len(m.Suites))
	for i := range m.Suites {
		s := &m.Suites[i]
		var err error
		if games[i], err = engine.NewGame(s.Rules); err != nil {
			return nil, fmt.Errorf("rules: %w", err)
		}
		if games[i].Hash() != s.RulesHash {
			return nil, fmt.Errorf("the rules of %s do not match their hash", s.Rules.Name)
		}
		if err := s.checkAgents(); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Rules.Name, err)
		}
	}
	return games, nil
}

func (s *Suite) checkAgents() error {
	if len(s.Agents) < 1 || len(s.Agents) > maxAgents {
		return fmt.Errorf("needs from 1 to %d agents, not %d", maxAgents, len(s.Agents))
	}
	for i, a := range s.Agents {
		switch {
		case a.Name == "":
			return errors.New("an agent has no name")
		case slices.ContainsFunc(s.Agents[:i], func(b Agent) bool { return b.Name == a.Name }):
			return fmt.Errorf("two agents are named %q", a.Name)
		case a.PlayVersion < 0:
			return fmt.Errorf("agent %q has a negative version, %d", a.Name, a.PlayVersion)
		case a.Episodes < 1 || a.Episodes > limit.Episodes:
			return fmt.Errorf("agent %q must have from 1 to %d episodes, not %d", a.Name, limit.Episodes, a.Episodes)
		}
	}
	return nil
}

// A Slot is an episode's place in a run, by three indexes from 0.
type Slot struct{ Suite, Deal, Agent int }

// Slots yields the run's episodes in the order in which they are stored: by
// suite, then by deal, then by agent.
func (m *Manifest) Slots() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for _, b := range m.blocks() {
			first, end := m.Shard.Range(b.deals)
			for deal := first; deal < end; deal++ {
				for _, agent := range b.agents {
					if !yield(Slot{b.suite, b.first + deal, agent}) {
						return
					}
				}
			}
		}
	}
}

// Len returns the number of slots.
func (m *Manifest) Len() int {
	n := 0
	for _, b := range m.blocks() {
		n += b.len(m.Shard)
	}
	return n
}

// A block is consecutive deals that the same agents play. A shard takes its part
// of each, so that a slow agent with few episodes is spread over all the shards.
type block struct {
	suite, first, deals int
	agents              []int
}

func (b block) len(shard Shard) int {
	first, end := shard.Range(b.deals)
	return (end - first) * len(b.agents)
}

func (m *Manifest) blocks() []block {
	var blocks []block
	for i, s := range m.Suites {
		for first := 0; ; {
			b := block{suite: i, first: first, deals: limit.Episodes}
			for j, a := range s.Agents {
				if a.Episodes > first {
					b.agents, b.deals = append(b.agents, j), min(b.deals, a.Episodes-first)
				}
			}
			if b.agents == nil {
				break
			}
			blocks, first = append(blocks, b), first+b.deals
		}
	}
	return blocks
}

// differs names the first setting, the shard aside, in which m is not as was.
func (m *Manifest) differs(was *Manifest) error {
	now := m.settings()
	// A list's length comes before its items, so now is as long as need be.
	for i, s := range was.settings() {
		if s.value != now[i].value {
			return fmt.Errorf("%s is %s, not %s", s.name, s.value, now[i].value)
		}
	}
	return nil
}

type setting struct{ name, value string }

func (m *Manifest) settings() []setting {
	var list []setting
	add := func(name string, v any) { list = append(list, setting{name, fmt.Sprint(v)}) }
	add("the environment version", m.EnvVersion)
	add("the step limit", m.MaxSteps)
	add("the number of games and deal sources", len(m.Suites))
	for _, s := range m.Suites {
		of := " of " + s.Rules.Name
		add("the game", s.Rules.Name)
		add("the hash of the rules"+of, s.RulesHash)
		add("the deal source"+of, s.Deals)
		add("the split"+of, s.Split)
		add("the seed"+of, s.Seed)
		add("the number of agents"+of, len(s.Agents))
		for _, a := range s.Agents {
			add("an agent"+of, a.Name)
			of := fmt.Sprintf(" of %s on %s", a.Name, s.Rules.Name)
			add("the number of episodes"+of, a.Episodes)
			add("the agent"+of, a.Spec)
			add("the version"+of, a.PlayVersion)
			add("the seed"+of, a.Seed)
			add("the thoughtful option"+of, a.Thoughtful)
			add("the set of options"+of, fmt.Sprint(a.Options)[len("map"):])
			add("the use of test deals"+of, a.TestDeals)
			add("the mask"+of, cmp.Or(a.Mask, "none"))
			switch {
			case a.Model == nil:
				add("the model"+of, "none")
			case a.Model.Algo == value.AlgoSearch: // like the solver's, it plays in integers
				add("the model"+of, a.Model.Hash)
			default:
				add("the model"+of, a.Model.Hash+" on the "+m.Kernels+" kernels")
			}
		}
		add("the hash of the deals in "+s.Deals, s.DealsHash)
	}
	add("the build", m.Build)
	return list
}
