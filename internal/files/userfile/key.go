package userfile

import (
	"bytes"
	"fmt"
	"slices"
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
	lines := map[string]int{}
	for _, k := range slices.Backward(keysOf(text)) {
		lines[k.name] = k.line
	}
	return lines
}

// A key is one mention of a key or a table.
type key struct {
	path []string // as written, from the top
	name string   // as [KeyLines] has it
	line int
}

// keysOf returns the keys of text in order: up to its first fault, or until they are over [maxKeys].
func keysOf(text []byte) []key {
	w := keyWalk{text: text, line: 1, lists: map[string]int{}}
	w.parser.Reset(text)
	for table := (key{}); w.parser.NextExpression(); {
		if e := w.parser.Expression(); e.Kind == unstable.KeyValue {
			w.value(w.within(table, e), e.Value())
		} else {
			table = w.within(key{}, e)
		}
	}
	return w.keys
}

type keyWalk struct {
	parser       unstable.Parser
	text         []byte
	offset, line int // of the last key
	keys         []key
	lists        map[string]int // the number of tables that each list has so far
}

// within notes the key of a header or a key-value pair that stands in table k, and returns it.
func (w *keyWalk) within(k key, n *unstable.Node) key {
	for parts := n.Key(); len(w.keys) <= maxKeys && parts.Next(); {
		part, offset := string(parts.Node().Data), int(parts.Node().Raw.Offset)
		w.offset, w.line = offset, w.line+bytes.Count(w.text[w.offset:offset], []byte("\n"))
		k = key{append(slices.Clip(k.path), part), strings.TrimPrefix(k.name+"."+strings.ToLower(part), "."), w.line}
		w.keys = append(w.keys, k)
		if n.Kind == unstable.ArrayTable && parts.IsLast() {
			w.lists[k.name]++
		}
		if tables := w.lists[k.name]; tables > 0 {
			k.name += "." + strconv.Itoa(tables-1)
			w.keys = append(w.keys, k)
		}
	}
	return k
}

// value notes the keys of the inline tables in the value of k.
func (w *keyWalk) value(k key, n *unstable.Node) {
	for i, items := 0, n.Children(); items.Next(); i++ {
		if item := items.Node(); n.Kind == unstable.InlineTable {
			w.value(w.within(k, item), item.Value())
		} else {
			w.value(key{k.path, k.name + "." + strconv.Itoa(i), k.line}, item)
		}
	}
}
