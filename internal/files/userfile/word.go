package userfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// Shipped goes before a word, as in "shipped:ppo", to mean the built-in thing of that name
// whatever lies in the working folder.
const Shipped = "shipped:"

// ErrNamesake is wrapped by the error for a word that could mean two things.
var ErrNamesake = errors.New("names both")

// Bare returns spec without [Shipped] before it.
func Bare(spec string) string {
	if text := strings.TrimSpace(spec); len(text) >= len(Shipped) && strings.EqualFold(text[:len(Shipped)], Shipped) {
		return text[len(Shipped):]
	}
	return spec
}

// CheckWord refuses a word that names a shipped thing of some kind, such as "agent", if the working
// folder has an entry of that name which could serve as one too. Like shipped names, the entry's
// may be in any letter case.
func CheckWord(word, kind string, serves func(path string) bool) error {
	if word = strings.TrimSpace(word); word == "" || Bare(word) != word {
		return nil
	}
	var names []string
	if here, err := os.Open("."); err == nil {
		defer here.Close()
		names, _ = here.Readdirnames(-1) // a folder that cannot be listed may still have the word as it is
	}
	for _, name := range slices.Insert(names, 0, word) {
		if strings.EqualFold(name, word) && serves(name) {
			return UnusableError{fmt.Errorf("%s %w a shipped %s and ./%s; write %s%s for the one, or ./%[4]s for the other",
				word, ErrNamesake, kind, name, Shipped, strings.ToLower(word))}
		}
	}
	return nil
}

// OpenNamed opens a spec that a user has written, or else one that is ours: a default, or a part of
// a shipped config or of a stored run. In ours a word means the shipped thing, if there is one.
func OpenNamed[T any](spec string, written bool, open func(string) (T, error)) (T, error) {
	v, err := open(spec)
	if !written && errors.Is(err, ErrNamesake) {
		return open(Shipped + spec)
	}
	return v, err
}

// IsText reports whether path is a file that begins with text, as rules, configs and game files do.
func IsText(path string) bool {
	return Begins(path, func(r io.Reader) bool {
		head, err := io.ReadAll(io.LimitReader(NewReader(r), 512))
		return err == nil && len(head) > 0
	})
}

// Begins reports whether path is a plain file whose beginning passes a test. That does not make it an input.
func Begins(path string, test func(io.Reader) bool) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return test(f)
}
