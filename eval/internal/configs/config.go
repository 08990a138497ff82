package configs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

const version = 1

// A Config is an evaluation config. The zero value is one that sets nothing.
type Config struct {
	Version  int         `toml:"version"`
	MaxSteps *int        `toml:"max_steps"`
	Games    []gameTable `toml:"games"`
	Settings

	name string
	text []byte
}

type gameTable struct {
	Game string `toml:"game"`
	Settings
}

var shelf = userfile.Shelf{"eval/*.toml"}

// Load reads the config at a path, or else the shipped config of that name.
func Load(nameOrPath string) (*Config, error) {
	text, err := shelf.Read(nameOrPath)
	if err != nil {
		return nil, err
	}
	return parse(nameOrPath, text)
}

// Shipped reports whether a config of that name is built in.
func Shipped(name string) bool { return shelf.Has(name) }

func parse(name string, text []byte) (*Config, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	c := &Config{Version: version, name: name, text: text}
	if err := userfile.DecodeTOML(name, text, c); err != nil {
		return nil, err
	}
	if c.Version != version {
		return nil, c.locate("", userfile.InKey("version", fmt.Errorf("this release reads version %d, not %d", version, c.Version)))
	}
	if err := within("max_steps", c.MaxSteps, runs.MaxSteps); err != nil {
		return nil, c.locate("", err)
	}
	// A key at the top may speak of the agents of any game.
	top, _ := names(c.Agents)
	all := slices.Clone(top)
	for i := range c.Games {
		e, table := &c.Games[i], fmt.Sprintf("games.%d", i)
		if e.Game == "" {
			return nil, c.locate(table, userfile.InKey("game", errors.New("missing")))
		}
		own, _ := names(e.Agents)
		if e.Agents == nil {
			own = top
		}
		all = append(all, own...)
		if err := e.check(own); err != nil {
			return nil, c.locate(table, err)
		}
	}
	if err := c.check(all); err != nil {
		return nil, c.locate("", err)
	}
	return c, nil
}

// check reports the first key at fault in settings for the given agents.
func (s *Settings) check(agents []string) error {
	if _, err := names(s.Deals); err != nil {
		return userfile.InKey("deals", err)
	}
	if _, err := names(s.Agents); err != nil {
		return userfile.InKey("agents", err)
	}
	if _, err := deals.ParseSplit(string(cmp.Or(s.Split, deals.Test))); err != nil {
		return userfile.InKey("split", err)
	}
	if err := within("episodes", s.Episodes, runs.MaxEpisodes); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(s.EpisodesFor)) {
		if err := cmp.Or(among(name, agents), within(name, new(s.EpisodesFor[name]), runs.MaxEpisodes)); err != nil {
			return userfile.InKey("episodes_for", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Labels)) {
		if err := among(name, agents); err != nil {
			return userfile.InKey("labels", err)
		}
	}
	return nil
}

func among(name string, agents []string) error {
	if slices.Contains(agents, name) {
		return nil
	}
	return suggest.Unknown("agent", name, agents)
}

func within(key string, n *int, most int) error {
	if n == nil {
		return nil
	}
	return userfile.Within(key, *n, 1, most)
}

// locate puts before a fault in a key of a table, or of the top, the line of that key or else of the table.
func (c *Config) locate(table string, err error) error {
	lines, line := userfile.KeyLines(c.text), 0
	if bad, ok := errors.AsType[*userfile.KeyError](err); ok {
		line = lines[strings.TrimPrefix(table+"."+strings.ToLower(bad.Key), ".")]
	}
	return fmt.Errorf("%s:%d: %w", c.name, cmp.Or(line, lines[table], 1), err)
}

// Place puts before err the line where the config has a name that could not be opened, if it does.
func (c *Config) Place(name string, err error) error {
	for _, quote := range []string{`"`, `'`} {
		if before, _, ok := bytes.Cut(c.text, []byte(quote+name+quote)); ok {
			return fmt.Errorf("%s:%d: %w", c.name, 1+bytes.Count(before, []byte("\n")), err)
		}
	}
	return err
}
