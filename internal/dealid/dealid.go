// Package dealid reads the ids that say which deal they are: those of generated deals, such as
// "shuffled/test/0/17", and PySolFC's game numbers.
package dealid

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
)

// A Stream names endless deals, as [deals.Open] takes them.
type Stream struct {
	Source string      `json:"source"`
	Split  deals.Split `json:"split,omitempty"`
	Seed   uint64      `json:"seed,omitempty"`
}

// Fixes reports whether the name of a source of this kind says what its deals are, however many, so
// that they need no hashes to be known again. Other sources can change.
func Fixes(kind deals.Kind) bool { return kind.Generated() || kind == deals.KindPySol }

var generated = regexp.MustCompile(`^(shuffled|screened|winnable:(?:easy|medium|hard))/(\w+)/(\d+)/(\d{1,18})$`)

// ErrLabel is the error for an id that is only a label.
var ErrLabel = errors.New("the id does not say which deal it is")

// Parse returns the stream and index of a generated deal's id, or else [ErrLabel].
func Parse(id string) (s Stream, index int, err error) {
	parts := generated.FindStringSubmatch(strings.ToLower(id))
	if parts == nil {
		return s, 0, ErrLabel
	}
	seed, badSeed := strconv.ParseUint(parts[3], 10, 64)
	index, badIndex := strconv.Atoi(parts[4])
	if badSeed != nil || badIndex != nil {
		return s, 0, fmt.Errorf("a number in %.60q is too large", id)
	}
	return Stream{parts[1], deals.Split(parts[2]), seed}, index, nil
}

// A Finder finds deals by their ids. The zero value is ready, and goroutines may share it.
type Finder struct {
	// sources holds those met, since opening one may take time.
	sources sync.Map
}

// Find returns the source that has game's deal of the given id, and its index there.
// An id is never taken as a path.
func (f *Finder) Find(game *engine.Game, id string) (source deals.Source, index int, err error) {
	if deals.KindOf(id) == deals.KindPySol {
		if source, err = deals.Open(game, userfile.Shipped+userfile.Bare(id), deals.Test, 0); err == nil && source.Len() != 1 {
			err = fmt.Errorf("%.40q is a range, not one deal", id)
		}
		return source, 0, err
	}
	s, index, err := Parse(id)
	if err != nil {
		return nil, 0, err
	}
	key := [...]string{game.Hash(), s.Source, string(s.Split)}
	known, ok := f.sources.Load(key)
	if !ok {
		if known, err = deals.Open(game, userfile.Shipped+s.Source, s.Split, 0); err != nil {
			return nil, 0, err
		}
		f.sources.Store(key, known)
	}
	return known.(deals.Source).WithSeed(s.Seed), index, nil
}

// Verify is [Finder.Find] for an id that comes with its deal, and reports whether it is true to the cards.
func (f *Finder) Verify(game *engine.Game, id string, deal *engine.State) (source deals.Source, index int, ok bool) {
	source, index, err := f.Find(game, id)
	if err != nil {
		return nil, 0, false
	}
	named, err := source.Deal(index)
	return source, index, err == nil && named == *deal
}
