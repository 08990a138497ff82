package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/patience/patience/internal/files/userfile"
)

// A configFile is the text of a config, with the settings that override it.
type configFile struct {
	name      string
	text      []byte
	overrides map[string]any
	// resumed is the folder of the run that the config is to continue, if any.
	resumed string
	// sweep is set if it may have the keys of a sweep.
	sweep bool
	// ours is set if it is shipped, or is the one that a run keeps.
	ours bool
	// defaultDeals keeps a parent's game and deals from becoming the defaults.
	defaultDeals bool
}

var shelf = userfile.Shelf{"quickstart.toml", "train/*.toml"}

// readConfig returns the text of the file at nameOrPath, or else of the shipped
// config of that name. No name is an empty config.
func readConfig(nameOrPath string) ([]byte, error) {
	if nameOrPath == "" {
		return nil, nil
	}
	return shelf.Read(nameOrPath)
}

// A tomlTable is a table of a config, decoded.
type tomlTable = map[string]any

// resolve returns each game's config: base, then the top of the file, then the
// game's own table, then the overrides.
func (f configFile) resolve(base func() config) ([]config, error) {
	// Decoding into the real types finds unknown keys and wrong values, with their lines.
	typed := fileDocument()
	if err := userfile.DecodeTOML(f.name, f.text, typed.Interface()); err != nil {
		return nil, err
	}
	var top tomlTable
	var list struct{ Games []tomlTable }
	if err := errors.Join(toml.Unmarshal(f.text, &top), toml.Unmarshal(f.text, &list)); err != nil {
		return nil, fmt.Errorf("%s: %w", f.name, err)
	}
	if f.name != "" && len(top) == 0 {
		return nil, fmt.Errorf("%s: the config is empty", f.name)
	}
	for key := range top {
		ofSweep := strings.EqualFold(key, seedsKey) || strings.EqualFold(key, sweepKey)
		if ofSweep && !f.sweep {
			return nil, fmt.Errorf("%s: has the key %s, so it is a sweep: run it with patience sweep", f.name, key)
		} else if ofSweep || strings.EqualFold(key, gamesKey) {
			delete(top, key)
		}
	}

	games, first := list.Games, 0
	if len(games) > maxGames {
		return nil, fmt.Errorf("%s: %d games, over the limit of %d", f.name, len(games), maxGames)
	}
	if name, ok := f.overrides["game"]; ok {
		var chosen config
		if err := chosen.override("game", name); err != nil {
			return nil, &OverrideError{"game", err}
		}
		// A game that is not listed takes the settings at the top alone.
		for first < len(games) && !strings.EqualFold(userfile.Bare(commonOf(typed.Elem().FieldByName("Games").Index(first)).Game), userfile.Bare(chosen.Game)) {
			first++
		}
		games = games[first:min(first+1, len(games))]
	}
	if len(games) == 0 {
		games = []tomlTable{nil}
	}

	lines, resolved := userfile.KeyLines(f.text), make([]config, len(games))
	for i, game := range games {
		c, entry := &resolved[i], first+i
		sets := func(key string) bool { return f.overridden(key) || lineOf(lines, entry, key) > 0 }
		fresh := base()
		fresh.entry, fresh.written = entry, func(key string) bool { return f.overridden(key) || !f.ours && sets(key) }
		*c = fresh
		if err := f.layer(c, top, game); err != nil {
			return nil, err
		}
		// The model that training starts from changes the defaults, which lie under all else.
		if c.Init != "" {
			fresh.tables = base().tables
			if err := fresh.inherit(c, f, sets); err != nil {
				return nil, f.place(err, c)
			}
			*c = fresh
			if err := f.layer(c, top, game); err != nil {
				return nil, err
			}
		}
		if err := c.settle(); err != nil {
			return nil, f.place(err, c)
		}
		if err := f.checkUnused(c.Algo); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// overridden reports whether an override sets a key, by itself or with its table.
func (f configFile) overridden(key string) bool {
	outer, inner, _ := strings.Cut(key, ".")
	table, _ := f.overrides[outer].(tomlTable)
	return f.overrides[key] != nil || table[inner] != nil
}

// lineOf returns the line that sets a key for the game of an entry, or 0.
func lineOf(lines map[string]int, entry int, key string) int {
	return cmp.Or(lines[fmt.Sprintf("%s.%d.%s", gamesKey, entry, key)], lines[key])
}

// layer sets in c the keys of the top of the file, then of a game's table, then of the overrides.
func (f configFile) layer(c *config, top, game tomlTable) error {
	if err := errors.Join(c.overlay(top), c.overlay(game)); err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	for _, key := range slices.Sorted(maps.Keys(f.overrides)) {
		if err := c.override(key, f.overrides[key]); err != nil {
			return &OverrideError{key, err}
		}
	}
	return nil
}

// checkUnused refuses an override that asks something of another algorithm than algo.
func (f configFile) checkUnused(algo string) error {
	for _, key := range slices.Sorted(maps.Keys(f.overrides)) {
		c := defaults()
		other, _, _ := strings.Cut(key, ".")
		if other != algo && c.override(key, f.overrides[key]) == nil && !reflect.DeepEqual(c.tables, defaultTables()) {
			return &OverrideError{key, fmt.Errorf("applies to algorithm %s, not %s", other, algo)}
		}
	}
	return nil
}

// overlay sets the keys that t has. A budget of either kind replaces one of either kind,
// and a mix replaces the deals whole.
func (c *config) overlay(t tomlTable) error {
	text, err := toml.Marshal(t)
	if err != nil {
		return err
	}
	steps, minutes, source := c.StepBudget, c.Minutes, c.Deals
	c.StepBudget, c.Minutes, c.Deals = 0, 0, nil
	doc := c.document()
	err = userfile.DecodeTOML("", text, doc.Interface())
	c.common = commonOf(doc.Elem())
	if c.StepBudget == 0 && c.Minutes == 0 {
		c.StepBudget, c.Minutes = steps, minutes
	}
	if c.Deals == nil {
		c.Deals = source
	}
	return err
}

func (c *config) override(key string, value any) error {
	if outer, inner, ok := strings.Cut(key, "."); ok {
		key, value = outer, tomlTable{inner: value}
	}
	return c.overlay(tomlTable{key: value})
}

// place says where the value that err finds at fault in c came from: an override,
// or the file, with its line if one sets the key and else with the game.
func (f configFile) place(err error, c *config) error {
	bad, ok := errors.AsType[*userfile.KeyError](err)
	if !ok {
		return err
	}
	if _, overridden := f.overrides[bad.Key]; overridden {
		return &OverrideError{bad.Key, bad.Err}
	}
	if f.name == "" {
		return err
	}
	if line := lineOf(userfile.KeyLines(f.text), c.entry, bad.Key); line > 0 {
		return fmt.Errorf("%s:%d: %w", f.name, line, err)
	}
	return fmt.Errorf("%s: for %.64q: %w", f.name, c.Game, err)
}

// encodeConfigs returns a config file that gives every setting.
func encodeConfigs(list ...config) ([]byte, error) {
	var docs []any
	for _, c := range list {
		docs = append(docs, c.document().Interface())
	}
	if len(docs) == 1 {
		return toml.Marshal(docs[0])
	}
	return toml.Marshal(tomlTable{gamesKey: docs})
}
