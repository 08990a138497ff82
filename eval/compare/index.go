package compare

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealid"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// An index finds the games and deals that a CSV names. A name is never taken as
// a path: reading one file must not open another.
type index struct {
	sheets []*sheet // of the runs
	// games holds, by name in lower case, those of the runs and those since found.
	games map[string]*engine.Game
	// labelled holds the runs' deals by id and by hash, once a CSV needs them.
	labelled map[label]deal
	finder   dealid.Finder
}

// pysolDeals names a CSV's game numbers, which need not be a range.
const pysolDeals = "pysol"

type label struct{ rules, text string }

// A deal is what an id stands for. An id that stands for two has no hash.
type deal struct {
	hash, id, source, stream string
	kind                     deals.Kind
}

func newIndex(sheets []*sheet) *index {
	x := &index{sheets: sheets, games: map[string]*engine.Game{}}
	for _, s := range sheets {
		x.games[strings.ToLower(s.game.Name())] = s.game
	}
	return x
}

var nameSpelling = strings.NewReplacer(" ", "-", "_", "-", "–", "-")

// game returns the game of a name; of no name, the runs' only game.
func (x *index) game(name string) (*engine.Game, error) {
	if name == "" {
		if len(x.sheets) == 0 || slices.ContainsFunc(x.sheets, func(s *sheet) bool { return s.game.Name() != x.sheets[0].game.Name() }) {
			return nil, errors.New("missing, and the runs beside this file are not all of one game")
		}
		return x.sheets[0].game, nil
	}
	key := strings.ToLower(name)
	if x.games[key] == nil {
		key = nameSpelling.Replace(key)
	}
	if x.games[key] == nil {
		if !slices.Contains(engine.Games(), key) {
			return nil, suggest.Unknown("game", name, engine.Games())
		}
		game, err := engine.Load(userfile.Shipped + key)
		if err != nil {
			return nil, err
		}
		x.games[key] = game
	}
	return x.games[key], nil
}

var dealHash = regexp.MustCompile(`^[0-9a-f]{16}$`)

// deal returns the deal of game that id names.
func (x *index) deal(game *engine.Game, id string) (deal, error) {
	text := strings.ToLower(id)
	if source, at, err := x.finder.Find(game, text); err == nil {
		return dealAt(source, at)
	} else if !errors.Is(err, dealid.ErrLabel) {
		return deal{}, err
	}
	d, ok := x.labels()[label{game.Hash(), text}]
	if !ok {
		d, ok = x.labels()[label{game.Hash(), wholeNumber(text)}]
	}
	switch {
	case ok && d.hash == "":
		return d, fmt.Errorf("the runs have more than one deal with the id %.40q; write its hash", id)
	case ok:
		return d, nil
	case dealHash.MatchString(text):
		return deal{hash: text, id: text, source: "deals given by hash"}, nil
	}
	return deal{}, fmt.Errorf("unknown deal %.40q; write pysol:32001, shuffled/test/0/17, or an id or hash from a run beside this file", id)
}

func dealAt(source deals.Source, at int) (deal, error) {
	state, err := source.Deal(at)
	origin := deals.OriginOf(source)
	d := deal{hash: state.DealHash(), id: source.ID(at), source: pysolDeals, kind: origin.Kind}
	if origin.Kind.Generated() {
		d.source, d.stream = source.Name(), stream(string(origin.Split), origin.Seed)
	}
	return d, err
}

func (x *index) labels() map[label]deal {
	if x.labelled != nil {
		return x.labelled
	}
	x.labelled = map[label]deal{}
	for _, s := range x.sheets {
		rules, source := s.game.Hash(), s.deals
		if s.kind == deals.KindPySol {
			source = pysolDeals
		}
		for at, hash := range s.hashes {
			for _, key := range []label{{rules, hash}, {rules, strings.ToLower(s.ids[at])}} {
				if other, taken := x.labelled[key]; !taken {
					x.labelled[key] = deal{hash, s.ids[at], source, s.stream, s.kind}
				} else if other.hash != hash {
					x.labelled[key] = deal{}
				}
			}
		}
	}
	return x.labelled
}
