package userfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/patience/patience/internal/suggest"
)

// maxKeys bounds a file's keys, since the decoder's time grows with their square.
const maxKeys = 10_000

// DecodeTOML fills the struct that dst points to, leaving alone the fields that
// text does not mention. An unknown key is an error. Errors are one line,
// "name:line: cause", or the cause alone for a text with no name.
func DecodeTOML(name string, text []byte, dst any) error {
	if start := bytes.TrimLeft(text, "[ \t\r\n"); bytes.HasPrefix(start, []byte("{")) {
		return fmt.Errorf("%s: this is JSON, but rules, configs and weights are TOML: a line of key = value for each setting", name)
	}
	all := keysOf(text)
	if len(all) > maxKeys {
		return fmt.Errorf("%s: has more than the limit of %d keys", name, maxKeys)
	}
	if err := toml.Unmarshal(text, dst); err != nil {
		return decodeError(name, text, err)
	}
	// The decoder's own check of this draws the place of every unknown key, which can take minutes.
	for _, k := range all {
		if err := unknownKey(reflect.TypeOf(dst), k.path); err != nil {
			return atLine(name, k.line, err)
		}
	}
	return nil
}

func decodeError(name string, text []byte, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if m := wrongType.FindStringSubmatch(cause); m != nil {
		cause = fmt.Sprintf("expected %s, found a TOML %s", describeType(m[2]), m[1])
	}
	decode, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", name, oneLine.Replace(cause))
	}
	if key := decode.Key(); len(key) > 0 {
		cause = strings.Join(key, ".") + ": " + cause
	}
	line, _ := decode.Position()
	// Text pasted from a web page has these, and the decoder names only their first byte.
	if lines := strings.Split(string(text), "\n"); line <= len(lines) && strings.Contains(cause, "U+00") {
		if i := strings.IndexAny(lines[line-1], "\u00a0“”‘’"); i >= 0 {
			cause = fmt.Sprintf("%+.1q must be typed as a plain space or quote", lines[line-1][i:])
		}
	}
	return atLine(name, line, errors.New(oneLine.Replace(cause)))
}

func atLine(name string, line int, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("%s:%d: %w", name, line, err)
}

// oneLine escapes the line breaks that a quoted key may bring into a message.
var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// wrongType matches the decoder's message for a value of the wrong type, which
// speaks of Go's types and fields.
var wrongType = regexp.MustCompile(`^cannot decode TOML (.+?) into .*?(\S+)$`)

func describeType(goType string) string {
	switch goType = strings.TrimPrefix(goType, "*"); {
	case strings.HasPrefix(goType, "[]"):
		return "a list in [brackets]"
	case strings.HasPrefix(goType, "int"), strings.HasPrefix(goType, "uint"):
		return "a whole number"
	case strings.HasPrefix(goType, "float"):
		return "a number"
	case goType == "bool":
		return "true or false"
	case goType == "string":
		return "text in quotes"
	}
	return "another kind of value"
}

// unknownKey follows path through t to the first key that t lacks, if there is one.
func unknownKey(t reflect.Type, path []string) error {
	for _, key := range path {
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
			t = t.Elem()
		}
		if t.Kind() == reflect.Map {
			t = t.Elem()
			continue
		}
		if t.Kind() != reflect.Struct {
			break
		}
		var valid []string
		var next reflect.Type
		for _, f := range reflect.VisibleFields(t) {
			tag, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
			if tag == "" && f.Anonymous || tag == "-" || !f.IsExported() {
				continue
			}
			tag = cmp.Or(tag, f.Name)
			valid = append(valid, tag)
			if strings.EqualFold(tag, key) {
				next = f.Type
			}
		}
		if next == nil {
			return suggest.Unknown("key", key, valid)
		}
		t = next
	}
	return nil
}
