package userfile

import (
	"bytes"
	"cmp"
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

// keyLines returns the line on which TOML first names each key and table, by its dotted name in
// lower case, and the number of their mentions. The tables of a list are numbered from 0, as in
// "games.0.td.lambda". It stops at the first fault, or once they are over [maxKeys].
func keyLines(text []byte) (lines map[string]int, mentions int) {
	w := keyWalk{text: text, line: 1, lines: map[string]int{}, lists: map[string]int{}}
	w.parser.Reset(text)
	for table := ""; w.parser.NextExpression(); {
		if e := w.parser.Expression(); e.Kind == unstable.KeyValue {
			w.value(w.within(table, e), e.Value())
		} else {
			table = w.within("", e)
		}
	}
	return w.lines, w.mentions
}

type keyWalk struct {
	parser       unstable.Parser
	text         []byte
	offset, line int // of the last key
	lines        map[string]int
	mentions     int
	lists        map[string]int // the number of tables that each list has so far
}

func (w *keyWalk) note(key string) {
	w.lines[key], w.mentions = cmp.Or(w.lines[key], w.line), w.mentions+1
}

// within notes the key of a header or a key-value pair that stands in a table, and returns it.
func (w *keyWalk) within(key string, n *unstable.Node) string {
	for parts := n.Key(); w.mentions <= maxKeys && parts.Next(); {
		offset := int(parts.Node().Raw.Offset)
		w.offset, w.line = offset, w.line+bytes.Count(w.text[w.offset:offset], []byte("\n"))
		key = joinKeys(key, strings.ToLower(string(parts.Node().Data)))
		w.note(key)
		if n.Kind == unstable.ArrayTable && parts.IsLast() {
			w.lists[key]++
		}
		if tables := w.lists[key]; tables > 0 {
			key = joinKeys(key, strconv.Itoa(tables-1))
			w.note(key)
		}
	}
	return key
}

// value notes the keys of the inline tables in the value of a key.
func (w *keyWalk) value(key string, n *unstable.Node) {
	for i, items := 0, n.Children(); items.Next(); i++ {
		if item := items.Node(); n.Kind == unstable.InlineTable {
			w.value(w.within(key, item), item.Value())
		} else {
			w.value(joinKeys(key, strconv.Itoa(i)), item)
		}
	}
}
