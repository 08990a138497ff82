package userfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A KeyError is a fault in the value of one key of a TOML file.
type KeyError struct {
	// Key has the names of its tables before it, as in "td.lambda".
	Key string
	Err error
}

func (e *KeyError) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *KeyError) Unwrap() error { return e.Err }

// InKey returns err, unless it is nil, as a fault in the key's value. If err is itself a
// [*KeyError], key is the table that holds that one.
func InKey(key string, err error) error {
	if inner, ok := err.(*KeyError); ok { //nolint:errorlint // a wrapped one is of another file
		return &KeyError{key + "." + inner.Key, inner.Err}
	}
	if err == nil {
		return nil
	}
	return &KeyError{key, err}
}

// Within reports a value that is not from least to most, as a fault in the key.
func Within[T ~int | ~int64 | ~float64](key string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	bound := func(x T) string { return strconv.FormatFloat(float64(x), 'f', -1, 64) }
	return &KeyError{key, fmt.Errorf("must be from %s to %s, not %v", bound(least), bound(most), value)}
}

// KeyLines returns the line on which valid TOML first names each key and table, by its dotted
// name in lower case. The tables of a list are numbered from 0, as in "games.0.td.lambda".
func KeyLines(text []byte) map[string]int {
	w := keyWalk{lines: map[string]int{}, lists: map[string]int{}}
	w.parser.Reset(text)
	for table := ""; w.parser.NextExpression(); {
		if e := w.parser.Expression(); e.Kind == unstable.KeyValue {
			w.value(w.name(table, e), e.Value())
		} else {
			table = w.name("", e)
		}
	}
	return w.lines
}

type keyWalk struct {
	parser unstable.Parser
	lines  map[string]int
	lists  map[string]int // the number of tables that each list has so far
}

// name notes the key of a header or a key-value pair that stands in a table, and returns its dotted name.
func (w *keyWalk) name(table string, n *unstable.Node) string {
	name := table
	for parts := n.Key(); parts.Next(); {
		name = strings.TrimPrefix(name+"."+strings.ToLower(string(parts.Node().Data)), ".")
		w.note(name, parts.Node())
		if n.Kind == unstable.ArrayTable && parts.IsLast() {
			w.lists[name]++
		}
		if tables := w.lists[name]; tables > 0 {
			name += "." + strconv.Itoa(tables-1)
			w.note(name, parts.Node())
		}
	}
	return name
}

func (w *keyWalk) note(name string, n *unstable.Node) {
	if w.lines[name] == 0 {
		w.lines[name] = w.parser.Shape(n.Raw).Start.Line
	}
}

// value notes the keys of the inline tables in the named value.
func (w *keyWalk) value(name string, n *unstable.Node) {
	for i, items := 0, n.Children(); items.Next(); i++ {
		if item := items.Node(); n.Kind == unstable.InlineTable {
			w.value(w.name(name, item), item.Value())
		} else {
			w.value(name+"."+strconv.Itoa(i), item)
		}
	}
}
