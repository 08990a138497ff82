package gamefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
)

// Read yields the games of r one at a time, and ends after the first error. An
// error is one line, "name:line: cause"; a text with no game in it is one too.
// Read checks each deal, but leaves the moves to [Record.Check].
func Read(name string, r io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) { new(decoder).read(name, r, yield) }
}

// ReadFile is [Read] on the file at path.
func ReadFile(path string) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) { new(decoder).readFile(path, userfile.Stream, yield) }
}

// ReadDeals is [ReadFile] for a caller who wants deals of game: moves and outcomes
// are ignored, and a record that names game, or none, need not hold its rules.
// Deals of other games are yielded too.
func ReadDeals(path string, game *engine.Game) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		(&decoder{fallback: game, dealsOnly: true}).readFile(path, userfile.Open, yield)
	}
}

func (d *decoder) readFile(path string, open func(string) (io.ReadCloser, error), yield func(*Record, error) bool) {
	f, err := open(path)
	if err != nil {
		yield(nil, err)
		return
	}
	defer f.Close()
	d.read(path, f, yield)
}

func (d *decoder) read(name string, r io.Reader, yield func(*Record, error) bool) {
	s := scanner{r: bufio.NewReader(userfile.NewReader(r)), line: 1}
	for n := 0; ; n++ {
		rec, line, err := d.next(&s)
		_, unreadable := errors.AsType[*os.PathError](err)
		switch {
		case errors.Is(err, io.EOF) && n == 0:
			yield(nil, fmt.Errorf("%s: holds no game", name))
		case errors.Is(err, io.EOF):
		case unreadable:
			yield(nil, userfile.PathError(name, err))
		case err != nil:
			yield(nil, fmt.Errorf("%s:%d: %w", name, line, err))
		case yield(rec, nil):
			continue
		}
		return
	}
}

// next returns the next record, or an error and its line.
func (d *decoder) next(s *scanner) (*Record, int, error) {
	if err := s.seek(); err != nil {
		return nil, s.line, err
	}
	line := s.line
	text, err := s.object()
	if err == nil {
		var rec *Record
		if rec, err = d.decode(text); err == nil {
			rec.Line = line
			return rec, line, nil
		}
	} else if early := firstSyntaxError(text); early != nil {
		// A lost quote or brace is the cause, and running off the end the effect.
		err = early
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		// Blame the last good token's line: a line that lost its end shows on the next.
		good := bytes.TrimSpace(text[:max(bad.Offset-1, 0)])
		return nil, line + bytes.Count(good, []byte("\n")), fmt.Errorf("not valid JSON: %w", err)
	}
	return nil, line, err
}

// firstSyntaxError returns the first fault in text, other than its early end.
func firstSyntaxError(text []byte) error {
	if bad, ok := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(text)).Decode(&struct{}{})); ok {
		return bad
	}
	return nil
}
