// Package configs reads an evaluation config: a grid of games, deal sources and
// agents, with the command line's settings laid over it.
package configs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
)

// Settings are the keys that a config has at its top and may set again for one
// game, and that flags override. A zero value sets nothing.
type Settings struct {
	// Deals and Agents are each a name or a list of names.
	Deals       any               `toml:"deals"`
	Agents      any               `toml:"agents"`
	Split       deals.Split       `toml:"split"`
	Seed        *uint64           `toml:"seed"`
	Episodes    *int              `toml:"episodes"`
	EpisodesFor map[string]int    `toml:"episodes_for"`
	Labels      map[string]string `toml:"labels"`
	Thoughtful  *bool             `toml:"thoughtful"`
}

// over returns s with what it does not set taken from base.
func (s Settings) over(base Settings) Settings {
	if s.Deals == nil {
		s.Deals = base.Deals
	}
	if s.Agents == nil {
		s.Agents = base.Agents
	}
	s.Split = cmp.Or(s.Split, base.Split)
	s.Seed = cmp.Or(s.Seed, base.Seed)
	s.Episodes = cmp.Or(s.Episodes, base.Episodes)
	s.Thoughtful = cmp.Or(s.Thoughtful, base.Thoughtful)
	s.EpisodesFor = union(base.EpisodesFor, s.EpisodesFor)
	s.Labels = union(base.Labels, s.Labels)
	return s
}

func union[V any](base, top map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, base)
	maps.Copy(all, top)
	return all
}

// An Entry is all that a config and the flags say of one game. Nothing in it has been opened.
type Entry struct {
	Game string
	// Deals and Agents are nil if nothing names any.
	Deals, Agents []string
	Split         deals.Split
	Seed          uint64
	Episodes      int
	EpisodesFor   map[string]int
	Labels        map[string]string
	Thoughtful    bool
}

// Entries returns the config's games under the given flags. Games, if any are named, replace
// the config's own, and keep the settings that it has for them. Where neither names a
// game, the entries are those of the built-in games, and chosen is false.
func (c *Config) Entries(games []string, flags Settings) (entries []Entry, chosen bool) {
	var tables []gameTable
	for _, name := range games {
		own := slices.DeleteFunc(slices.Clone(c.Games), func(t gameTable) bool { return !strings.EqualFold(userfile.Bare(t.Game), userfile.Bare(name)) })
		if len(own) == 0 {
			own = []gameTable{{Game: name}}
		}
		for _, t := range own {
			if userfile.Bare(name) != name {
				t.Game = name
			}
			tables = append(tables, t)
		}
	}
	if len(games) == 0 {
		tables = c.Games
	}
	if chosen = len(tables) > 0; !chosen {
		for _, name := range engine.Games() {
			tables = append(tables, gameTable{Game: name})
		}
	}
	for _, t := range tables {
		s := flags.over(t.over(c.Settings))
		e := Entry{
			Game: t.Game, Split: cmp.Or(s.Split, deals.Test), Seed: value(s.Seed), Episodes: value(s.Episodes),
			EpisodesFor: s.EpisodesFor, Labels: s.Labels, Thoughtful: value(s.Thoughtful),
		}
		e.Deals, _ = names(s.Deals)
		e.Agents, _ = names(s.Agents)
		// The flag caps what the config gives to single agents.
		maps.DeleteFunc(e.EpisodesFor, func(_ string, n int) bool { return flags.Episodes != nil && n >= e.Episodes })
		entries = append(entries, e)
	}
	return entries, chosen
}

func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// names returns the list that a value of Deals or Agents stands for.
func names(value any) ([]string, error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case string:
		return []string{v}, nil
	case []string:
		return v, nil
	case []any:
		var list []string
		for _, item := range v {
			name, ok := item.(string)
			if !ok {
				return nil, fmt.Errorf("item %d is not text in quotes", len(list)+1)
			}
			list = append(list, name)
		}
		if len(list) == 0 {
			return nil, errors.New("the list is empty")
		}
		return list, nil
	}
	return nil, errors.New("expected text in quotes, or a list of such in [brackets]")
}
