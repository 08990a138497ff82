package userfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Table is a table of TOML, parsed.
type Table = map[string]any

// A Layer is some keys and where they were written: at the top of a file, in one of its [[games]]
// tables, or in an override. The zero value has none.
type Layer struct {
	values Table
	file   string         // its name
	lines  map[string]int // of the whole file, as keyLines gives them
	prefix string         // of the layer's keys among those
	// override is the one key of a layer that is in no file.
	override string
}

// An OverrideError is a fault in a key that was set over a config, as by a flag.
type OverrideError struct {
	Key string
	Err error
}

func (e *OverrideError) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *OverrideError) Unwrap() error { return e.Err }

// Empty reports whether the layer has no key.
func (l Layer) Empty() bool { return len(l.values) == 0 }

// Value returns the value of a key at the layer's top, in any letter case, or nil.
func (l Layer) Value(key string) any { return lookUp(l.values, key) }

func lookUp(value any, key string) any {
	table, _ := value.(Table)
	for name, v := range table {
		if strings.EqualFold(name, key) {
			return v
		}
	}
	return nil
}

// Sets reports whether the layer has a key, which may be dotted.
func (l Layer) Sets(key string) bool {
	outer, inner, dotted := strings.Cut(key, ".")
	return l.lines[joinKeys(l.prefix, strings.ToLower(key))] > 0 || !dotted && l.Value(key) != nil || lookUp(l.Value(outer), inner) != nil
}

// Place says where the key at fault in err stands, or else the nearest table that would hold it.
func (l Layer) Place(err error) error {
	if bad, ok := errors.AsType[*KeyError](err); ok {
		return l.at(bad.Key, err)
	} else if err != nil {
		return l.at("", err)
	}
	return nil
}

func (l Layer) at(key string, err error) error {
	if l.override != "" {
		if bad, ok := errors.AsType[*KeyError](err); ok && bad.Key == l.override {
			err = bad.Err
		}
		return &OverrideError{l.override, err}
	}
	for key = strings.ToLower(joinKeys(l.prefix, key)); key != ""; key = key[:max(0, strings.LastIndex(key, "."))] {
		if line := l.lines[key]; line > 0 {
			return fmt.Errorf("%s:%d: %w", l.file, line, err)
		}
	}
	return fmt.Errorf("%s: %w", l.file, err)
}

// Layers lie one over another, the lowest first. Decoded in turn into the same struct, which starts
// with the defaults, they give a game's settings.
type Layers []Layer

// Overrides returns a layer for each of the keys, which may be dotted.
func Overrides(values Table) (layers Layers) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		layer := Layer{values: Table{key: values[key]}, override: key}
		if outer, inner, dotted := strings.Cut(key, "."); dotted {
			layer.values = Table{outer: Table{inner: values[key]}}
		}
		layers = append(layers, layer)
	}
	return layers
}

// Setting returns the highest layer that has a key.
func (s Layers) Setting(key string) (Layer, bool) {
	for _, l := range slices.Backward(s) {
		if l.Sets(key) {
			return l, true
		}
	}
	return Layer{}, false
}

// Sets reports whether any layer has a key.
func (s Layers) Sets(key string) bool {
	_, ok := s.Setting(key)
	return ok
}

// Text returns the value of a key at the top, if that is text.
func (s Layers) Text(key string) string {
	l, _ := s.Setting(key)
	text, _ := l.Value(key).(string)
	return text
}

// A Config is a file of settings for training or evaluation. The keys at its top hold for every
// game, and a [[games]] table may set them again for one.
type Config struct {
	Top   Layer
	Games []Layer
}

// GamesKey is the key of a config's list of games.
const GamesKey = "games"

// ParseConfig parses a config, which name stands for in errors.
func ParseConfig(name string, text []byte) (*Config, error) {
	top, err := ParseTOML(name, text)
	if err != nil {
		return nil, err
	}
	var tables []Table
	if err := top.locate(decodeValue(GamesKey, top.Value(GamesKey), &tables)); err != nil {
		return nil, err
	}
	c := &Config{Top: top}
	for i, values := range tables {
		c.Games = append(c.Games, Layer{values: values, file: name, lines: top.lines, prefix: joinKeys(GamesKey, strconv.Itoa(i))})
	}
	return c, nil
}

// GamesNamed returns the tables of a game. One that is not listed has the settings at the top alone,
// so it is given an empty table.
func (c *Config) GamesNamed(name string) []Layer {
	own := slices.DeleteFunc(slices.Clone(c.Games), func(l Layer) bool { return !strings.EqualFold(Bare(Layers{l}.Text("game")), Bare(name)) })
	if len(own) == 0 {
		return []Layer{{}}
	}
	return own
}
