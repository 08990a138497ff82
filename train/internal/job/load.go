package job

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"github.com/patience/patience/internal/files/userfile"
)

// A File is a config, with the settings that override it.
type File struct {
	*userfile.Config
	Name      string
	Text      []byte
	Overrides userfile.Layers
	// resumed is the folder of the run that the config is to continue, if any.
	resumed string
	// Sweep is set if it may have the keys of a sweep.
	Sweep bool
	// ours is set if it is shipped, or is the one that a run keeps.
	ours bool
	// DefaultDeals keeps a parent's game and deals from becoming the defaults.
	DefaultDeals bool
}

// ReadFile reads the file at nameOrPath, or else the shipped config of that name. No name is an empty config.
func ReadFile(nameOrPath string) (File, error) {
	if nameOrPath == "" {
		return File{Config: new(userfile.Config)}, nil
	}
	text, err := userfile.TrainConfigs.Read(nameOrPath)
	if err != nil {
		return File{}, err
	}
	f, err := parseConfig(nameOrPath, text)
	f.ours = userfile.TrainConfigs.Has(nameOrPath)
	return f, err
}

func parseConfig(name string, text []byte) (f File, err error) {
	f = File{Name: name, Text: text}
	f.Config, err = userfile.ParseConfig(name, text)
	switch {
	case err != nil:
	case f.Top.Empty():
		err = fmt.Errorf("%s: the config is empty", name)
	case len(f.Games) > maxGames:
		err = fmt.Errorf("%s: %d games, over the limit of %d", name, len(f.Games), maxGames)
	}
	return f, err
}

// override lays values over the config. Those of a program become what TOML would make of them.
func (f *File) override(values userfile.Table) error {
	plain := userfile.Table{}
	for key, value := range values {
		text, err := toml.Marshal(userfile.Table{key: value})
		if err := cmp.Or(err, toml.Unmarshal(text, &plain)); err != nil {
			return &userfile.OverrideError{Key: key, Err: err}
		}
	}
	f.Overrides = userfile.Overrides(plain)
	return nil
}

// Resolve returns each game's config: the defaults, then the top of the file, then the game's own
// table, then the overrides. Workers, unless it is 0, replaces the default number.
func (f File) Resolve(workers int) (resolved []Config, err error) {
	for _, key := range []string{SeedsKey, SweepKey} {
		if f.Top.Sets(key) && !f.Sweep {
			return nil, fmt.Errorf("%s: has the key %s, so it is a sweep: run it with patience sweep", f.Name, key)
		}
	}
	games := f.Games
	if f.Overrides.Sets("game") || len(games) == 0 {
		for _, table := range games { // a fault counts even in a game that is left out
			if err := new(Defaults()).Decode(table, nil); err != nil {
				return nil, err
			}
		}
		games = f.GamesNamed(f.Overrides.Text("game"))[:1]
	}
	for _, table := range games {
		c := Defaults()
		c.Workers = cmp.Or(workers, c.Workers)
		c.layers = append(userfile.Layers{f.Top, table}, f.Overrides...)
		c.written = func(key string) bool { return f.Overrides.Sets(key) || !f.ours && c.layers.Sets(key) }
		if err := f.fill(&c); err != nil {
			return nil, err
		}
		resolved = append(resolved, c)
	}
	return resolved, nil
}

// fill decodes c's layers over its defaults, and checks the result.
func (f File) fill(c *Config) error {
	// The model that training starts from changes the defaults, which lie under all else.
	if c.layers.Text("init") != "" {
		if err := c.inherit(f); err != nil {
			return f.place(err, c)
		}
	}
	onlyAtTop := map[string]any{userfile.GamesKey: new(any)}
	if f.Sweep {
		onlyAtTop[SeedsKey], onlyAtTop[SweepKey] = new(any), new(any)
	}
	for _, l := range c.layers {
		if err := c.Decode(l, onlyAtTop); err != nil {
			return err
		}
		onlyAtTop = nil
	}
	if err := c.settle(); err != nil {
		return f.place(err, c)
	}
	return f.checkUnused(c.Algo)
}

// Decode sets the keys that a layer has; those of others go where that says. A budget of either kind
// replaces one of either kind.
func (c *Config) Decode(l userfile.Layer, others map[string]any) error {
	elsewhere := map[string]any{}
	maps.Copy(elsewhere, others)
	for name, table := range c.tables {
		elsewhere[name] = table
	}
	steps, minutes := c.StepBudget, c.Minutes
	c.StepBudget, c.Minutes = 0, 0
	err := l.Decode(&c.common, elsewhere)
	if c.StepBudget == 0 && c.Minutes == 0 {
		c.StepBudget, c.Minutes = steps, minutes
	}
	return err
}

// checkUnused refuses an override that asks something of another algorithm than algo.
func (f File) checkUnused(algo string) error {
	for _, l := range f.Overrides {
		c := Defaults()
		_ = c.Decode(l, nil) // it has been decoded before
		for other, table := range defaultTables() {
			if other != algo && !reflect.DeepEqual(c.tables[other], table) {
				return l.Place(fmt.Errorf("applies to algorithm %s, not %s", other, algo))
			}
		}
	}
	return nil
}

// place says where the value that err finds at fault in c came from: an override,
// or the file, with its line if one sets the key and else with the game.
func (f File) place(err error, c *Config) error {
	bad, ok := errors.AsType[*userfile.KeyError](err)
	if !ok {
		return err
	}
	if l, ok := c.layers.Setting(bad.Key); ok {
		return l.Place(err)
	}
	if f.Name == "" {
		return err
	}
	return fmt.Errorf("%s: for %.64q: %w", f.Name, c.GameSpec, err)
}

// Encode returns a config file that gives every setting.
func Encode(list ...Config) ([]byte, error) {
	var docs []any
	for _, c := range list {
		docs = append(docs, c.document())
	}
	if len(docs) == 1 {
		return toml.Marshal(docs[0])
	}
	return toml.Marshal(userfile.Table{userfile.GamesKey: docs})
}

// document returns a struct that is a settled config as TOML has it: the common settings, and then
// the algorithm's table. Its type is made at run time, since algorithms are registered then.
func (c *Config) document() any {
	table := reflect.ValueOf(c.tables[c.Algo])
	doc := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Common", Type: reflect.TypeFor[common](), Anonymous: true},
		{Name: "Table", Type: table.Type(), Tag: reflect.StructTag(fmt.Sprintf("toml:%q", c.Algo))},
	})).Elem()
	doc.Field(0).Set(reflect.ValueOf(c.common))
	doc.Field(1).Set(table)
	return doc.Interface()
}

// The keys that make a config a sweep.
const (
	SeedsKey = "seeds"
	SweepKey = "sweep"
)
