package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// maxKeys bounds a file's keys, since the decoder's time grows with their square.
const maxKeys = 10_000

// ParseTOML returns the keys of text. Its errors are one line, "name:line: cause", as are the layer's.
func ParseTOML(name string, text []byte) (Layer, error) {
	if start := bytes.TrimLeft(text, "[ \t\r\n"); bytes.HasPrefix(start, []byte("{")) {
		return Layer{}, fmt.Errorf("%s: this is JSON, but rules, configs and weights are TOML: a line of key = value for each setting", name)
	}
	lines, n := keyLines(text)
	if n > maxKeys {
		return Layer{}, fmt.Errorf("%s: has more than the limit of %d keys", name, maxKeys)
	}
	l := Layer{file: name, lines: lines}
	if err := toml.Unmarshal(text, &l.values); err != nil {
		return Layer{}, syntaxError(name, text, err)
	}
	return l, nil
}

// DecodeTOML parses text, and decodes it into a map, or into a struct as [Layer.Decode] does.
func DecodeTOML(name string, text []byte, dst any) error {
	l, err := ParseTOML(name, text)
	if err != nil {
		return err
	}
	return l.locate(decodeValue("", l.values, dst))
}

func syntaxError(name string, text []byte, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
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
	return fmt.Errorf("%s:%d: %s", name, line, oneLine.Replace(cause))
}

// oneLine escapes the line breaks that a quoted key may bring into a message.
var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`)
