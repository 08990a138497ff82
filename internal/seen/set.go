package seen

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealid"
	"github.com/patience/patience/internal/dealmix"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/model"
)

// A Set is the deals of a record. Goroutines may share it.
type Set struct {
	game   *engine.Game
	listed map[hash]bool
	// named are the parts whose deals their names give, and sources those deals.
	named   []part
	sources []deals.Source

	ids   dealid.Finder
	once  sync.Once
	dealt map[hash]bool // of named, once a deal with no telling id needs them
}

// Open reads the record of a model that plays game. A deal of other rules counts as that of
// game with the same id, which comes from the same random numbers.
func Open(game *engine.Game, record string) (*Set, error) {
	var parts []part
	if err := json.Unmarshal([]byte(record), &parts); err != nil {
		return nil, fmt.Errorf("the record of its training deals is damaged: %w", err)
	}
	s := &Set{game: game, listed: map[hash]bool{}}
	for _, p := range parts {
		if !dealid.Fixes(deals.KindOf(p.Source)) {
			for rest := p.Hashes; len(rest) >= hashSize; rest = rest[hashSize:] {
				s.listed[hash(rest)] = true
			}
			continue
		}
		// A model that comes from other rules may name a source that these lack, and so cannot play.
		if source, err := deals.Open(game, userfile.Shipped+p.Source, cmp.Or(p.Split, deals.Train), p.Seed); err == nil {
			s.named, s.sources = append(s.named, p), append(s.sources, source)
		}
	}
	return s, nil
}

// Has reports whether a deal is in the set. Its id is a shortcut, which is taken only if it is
// true to the cards. Once ctx has ended the answer is of no use.
func (s *Set) Has(ctx context.Context, id string, deal *engine.State) bool {
	h := hashOf(deal)
	if s.listed[h] || len(s.named) == 0 {
		return s.listed[h]
	}
	if source, index, ok := s.ids.Verify(s.game, id, deal); ok {
		id = source.ID(index) // in its one spelling
		for i, p := range s.named {
			if Among(id, s.sources[i], p.Count) {
				return true
			}
		}
		return false
	}
	s.once.Do(func() { s.dealAgain(ctx) })
	return s.dealt[h]
}

// dealAgain finds the hashes of the named deals, in a small part of the time that it took to play them.
func (s *Set) dealAgain(ctx context.Context) {
	s.dealt = map[hash]bool{}
	for i, p := range s.named {
		for at := 0; at < p.Count && ctx.Err() == nil; at++ {
			if deal, err := s.sources[i].Deal(at); err == nil {
				s.dealt[hashOf(&deal)] = true
			}
		}
	}
}

// Among reports whether id is that of one of the first n deals of a generated source or of a
// range of game numbers.
func Among(id string, source deals.Source, n int) bool {
	index, ok := IndexOf(id, source)
	return ok && index < n
}

// IndexOf returns the index that id would have in such a source, if that had no end.
func IndexOf(id string, source deals.Source) (index int, ok bool) {
	_, index, err := dealid.Parse(id)
	if err != nil {
		offset := number(id)
		if offset.Sub(offset, number(source.ID(0))); !offset.IsInt64() {
			return 0, false
		}
		index = int(offset.Int64())
	}
	return index, index >= 0 && source.ID(index) == id
}

// number returns the digits that end an id, or 0.
func number(id string) *big.Int {
	n, _ := new(big.Int).SetString("0"+id[len(strings.TrimRight(id, "0123456789")):], 10)
	return n
}

// Named stands in for [Open] where a model has no record. It returns a function that reports whether a
// deal is among those that its metadata names, of which it is not known how many training reached. List
// is the name of the source that the deals come from, unless that is a generated one.
func Named(game *engine.Game, m *model.Info, list string) func(id string) bool {
	var sources []deals.Source
	for _, name := range dealmix.Sources(m.Deals) {
		switch {
		case dealid.Fixes(deals.KindOf(name)):
			if source, err := deals.Open(game, userfile.Shipped+name, cmp.Or(deals.Split(m.Split), deals.Train), m.Seed); err == nil {
				sources = append(sources, source)
			}
		// A file is known by its last name, since the two commands may run in different folders.
		case list != "" && path.Base(name) == path.Base(list):
			return func(string) bool { return true }
		}
	}
	return func(id string) bool {
		return slices.ContainsFunc(sources, func(source deals.Source) bool { return Among(id, source, cmp.Or(source.Len(), math.MaxInt)) })
	}
}
