// Package userfile reads the text files that people write, as their editors
// and spreadsheets save them.
package userfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxConfig is the size in bytes of the largest rules or config file.
const MaxConfig = 1 << 20

var errEncoding = errors.New("this is not UTF-8 text, nor UTF-16 with a byte order mark; save the file as UTF-8")

// NewReader returns r's text as UTF-8 without a byte order mark. The text must be UTF-8, or
// UTF-16 with that mark: reading fails where it is neither.
func NewReader(r io.Reader) io.Reader {
	return textReader{transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))}
}

// A textReader words the decoder's error. It also refuses a zero byte, which is valid UTF-8,
// but which only a binary file or a wider encoding has.
type textReader struct{ decoded io.Reader }

func (r textReader) Read(dst []byte) (int, error) {
	n, err := r.decoded.Read(dst)
	if zero := bytes.IndexByte(dst[:n], 0); zero >= 0 {
		return zero, errEncoding
	}
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = errEncoding
	}
	return n, err
}

// Read returns the file's text as NewReader gives it, and refuses more than
// limit bytes. Its errors begin with the path.
func Read(path string, limit int64) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	switch text, err := io.ReadAll(io.LimitReader(NewReader(f), limit+1)); {
	case errors.Is(err, errEncoding):
		return nil, fmt.Errorf("%s:%d: %w", path, 1+bytes.Count(text, []byte("\n")), err)
	case err != nil:
		return nil, PathError(path, err)
	case int64(len(text)) > limit:
		return nil, fmt.Errorf("%s: larger than the limit of %d bytes", path, limit)
	default:
		return text, nil
	}
}
