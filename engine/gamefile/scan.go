package gamefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"unicode"
)

// maxRecordBytes bounds one game's text: room for a million moves.
const maxRecordBytes = 16 << 20

var (
	errTooLong  = fmt.Errorf("longer than the limit of %d bytes a game", maxRecordBytes)
	errCutShort = errors.New("the file ends in the middle of a game")
)

// A scanner cuts a text into its top-level JSON objects, whether they stand one
// a line, run over many lines or lie in an array. Unlike a [json.Decoder], it
// bounds their size and knows their lines.
type scanner struct {
	r       *bufio.Reader
	line    int // of the next byte, from 1
	inArray bool
	text    []byte
}

// seek skips to the next object's opening brace, or returns [io.EOF].
func (s *scanner) seek() error {
	for {
		c, _, err := s.r.ReadRune()
		switch {
		case errors.Is(err, io.EOF) && s.inArray:
			return errors.New("the file ends before the ] that closes its list of games")
		case err != nil:
			return err
		case c == '{':
			return s.r.UnreadRune()
		case c == '\n':
			s.line++
		case c == '[' && !s.inArray, c == ']' && s.inArray:
			s.inArray = !s.inArray
		// Joined files have byte order marks in the middle.
		case unicode.IsSpace(c), c == ',', c == '\ufeff':
		default:
			return fmt.Errorf("expected a game, as a JSON object in {braces}, but found %q", c)
		}
	}
}

// object returns the text up to the brace that closes the one that seek found,
// valid until the next call. With an error, it returns the text so far.
func (s *scanner) object() ([]byte, error) {
	s.text = s.text[:0]
	depth, quoted, escaped := 0, false, false
	for len(s.text) < maxRecordBytes {
		c, err := s.r.ReadByte()
		if err == io.EOF {
			err = errCutShort
		}
		if err != nil {
			return s.text, err
		}
		s.text = append(s.text, c)
		switch {
		case c == '\n':
			s.line++
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = c != '"', c == '\\'
		case c == '"':
			quoted = true
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return s.text, nil
			}
		}
	}
	return s.text, errTooLong
}
