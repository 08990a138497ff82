// Package userfile reads the text files that people write, as their editors
// and spreadsheets save them.
//
// All decoding is here, and is done by golang.org/x/text. The first release also read UTF-16
// with no byte order mark, and CSV in Windows-1252, so those two stay; no other encoding is
// to be added. Libraries that detect encodings misread some files that are plain UTF-8.
package userfile

import (
	"bufio"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxConfig is the size in bytes of the largest rules or config file.
const MaxConfig = 1 << 20

// NewReader returns r's text as UTF-8 without a byte order mark. The text may
// be UTF-8 or UTF-16, with or without one.
func NewReader(r io.Reader) io.Reader {
	buf := bufio.NewReader(r)
	var fallback transform.Transformer = transform.Nop
	// Our formats begin with ASCII, so in UTF-16 one of the first two bytes is zero.
	if head, _ := buf.Peek(2); len(head) == 2 && (head[0] == 0) != (head[1] == 0) {
		order := unicode.LittleEndian
		if head[0] == 0 {
			order = unicode.BigEndian
		}
		fallback = unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.NewReader(buf, unicode.BOMOverride(fallback))
}

// Read returns the file's text as NewReader gives it, and refuses more than
// limit bytes. Its errors begin with the path.
func Read(path string, limit int64) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(NewReader(f), limit+1))
	if err != nil {
		return nil, PathError(path, err)
	}
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d bytes", path, limit)
	}
	return text, nil
}

// ReadCSV is [Read] for a spreadsheet's file, whose plain "CSV" is Windows-1252 in western
// Europe and the Americas.
func ReadCSV(path string, limit int64) ([]byte, error) {
	text, err := Read(path, limit)
	if err != nil || utf8.Valid(text) {
		return text, err
	}
	return charmap.Windows1252.NewDecoder().Bytes(text)
}
