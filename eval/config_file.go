package eval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/suggest"
)

const configVersion = 1

// settings are the keys that a config has at its top and may set again for one game, and that flags override.
type settings struct {
	// Deals and Agents are each a name or a list of names, or nil if nothing names any.
	Deals       any               `toml:"deals"`
	Agents      any               `toml:"agents"`
	Split       deals.Split       `toml:"split"`
	Seed        uint64            `toml:"seed"`
	Episodes    int               `toml:"episodes"`
	EpisodesFor map[string]int    `toml:"episodes_for"`
	Labels      map[string]string `toml:"labels"`
	Thoughtful  bool              `toml:"thoughtful"`
}

// A configFile is an evaluation config, checked. The zero value is one that sets nothing.
type configFile struct {
	userfile.Config
	name     string
	text     []byte
	maxSteps int
}

func parseConfig(name string, text []byte) (*configFile, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	parsed, err := userfile.ParseConfig(name, text)
	if err != nil {
		return nil, err
	}
	c := &configFile{Config: *parsed, name: name, text: text}
	top, _, err := c.settingsOf()
	if err != nil {
		return nil, err
	}
	// A key at the top may speak of the agents of any game.
	all, _ := names(top.Agents)
	for _, table := range c.Games {
		s, game, err := c.settingsOf(table)
		if err != nil {
			return nil, err
		}
		own, _ := names(s.Agents)
		all = append(all, own...)
		if game == "" {
			return nil, table.Place(userfile.InKey("game", errors.New("missing")))
		}
		if err := s.check(table, own); err != nil {
			return nil, table.Place(err)
		}
	}
	var badSteps error
	if c.Top.Sets("max_steps") {
		badSteps = userfile.Within("max_steps", c.maxSteps, 1, limit.StoredSteps)
	}
	return c, c.Top.Place(cmp.Or(badSteps, top.check(c.Top, all)))
}

// settingsOf returns the defaults under the top of the file and then the layers, and the game that they name.
func (c *configFile) settingsOf(layers ...userfile.Layer) (s settings, game string, err error) {
	s.Split = deals.Test
	version := configVersion
	if err := c.Top.Decode(&s, map[string]any{"version": &version, "max_steps": &c.maxSteps, userfile.GamesKey: new(any)}); err != nil {
		return s, "", err
	}
	if version != configVersion {
		return s, "", c.Top.Place(userfile.InKey("version", fmt.Errorf("this release reads version %d, not %d", configVersion, version)))
	}
	for _, l := range layers {
		if err := l.Decode(&s, map[string]any{"game": &game}); err != nil {
			return s, "", err
		}
	}
	return s, game, nil
}

// check reports the first key at fault of those that a layer sets, for the given agents.
func (s *settings) check(l userfile.Layer, agents []string) error {
	_, badDeals := names(s.Deals)
	_, badAgents := names(s.Agents)
	_, badSplit := deals.ParseSplit(string(s.Split))
	faults := []error{
		userfile.InKey("deals", badDeals), userfile.InKey("agents", badAgents), userfile.InKey("split", badSplit),
		userfile.Within("episodes", s.Episodes, 1, limit.Episodes),
	}
	among := func(name string) error {
		if slices.Contains(agents, name) {
			return nil
		}
		return suggest.Unknown("agent", name, agents)
	}
	for _, name := range slices.Sorted(maps.Keys(s.EpisodesFor)) {
		if l.Sets("episodes_for." + name) {
			faults = append(faults, userfile.InKey("episodes_for", cmp.Or(among(name), userfile.Within(name, s.EpisodesFor[name], 1, limit.Episodes))))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Labels)) {
		if l.Sets("labels." + name) {
			faults = append(faults, userfile.InKey("labels", among(name)))
		}
	}
	for _, err := range faults {
		if bad, ok := errors.AsType[*userfile.KeyError](err); ok && l.Sets(bad.Key) {
			return err
		}
	}
	return nil
}

// place puts before err the line where the config has a name that could not be opened, if it does.
func (c *configFile) place(name string, err error) error {
	for _, quote := range []string{`"`, `'`} {
		if before, _, ok := bytes.Cut(c.text, []byte(quote+name+quote)); ok {
			return fmt.Errorf("%s:%d: %w", c.name, 1+bytes.Count(before, []byte("\n")), err)
		}
	}
	return err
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
