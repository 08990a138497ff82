package deals

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
)

// maxFileDeals bounds a file's deals, which are all held in memory.
const maxFileDeals = 5_000_000

// file holds the deals of a game file that are of one game, in the file's order.
type file struct {
	game  *engine.Game
	name  string
	deals []fileDeal
}

// A fileDeal is a layout in a tenth of a State's space.
type fileDeal struct {
	id      string
	origin  Kind
	cards   [engine.MaxCards]engine.Card // the piles in turn, the waste, the stock
	waste   uint8
	redeals uint8
}

func openFile(game *engine.Game, path string) (Source, error) {
	f := &file{game: game, name: filepath.ToSlash(filepath.Clean(path))}
	rules := game.Hash()
	var other *engine.Game
	for r, err := range gamefile.ReadDeals(path, game) {
		if err != nil {
			return nil, err
		}
		if r.Game.Hash() != rules {
			other = r.Game
			continue
		}
		if len(f.deals) == maxFileDeals {
			return nil, fmt.Errorf("%s:%d: more than the limit of %d deals", path, r.Line, maxFileDeals)
		}
		l := r.Start.Layout()
		d := fileDeal{id: r.ID, origin: Kind(r.Origin), waste: uint8(len(l.Waste)), redeals: uint8(l.RedealsLeft)}
		copy(d.cards[:], slices.Concat(append(l.Tableau, l.Waste, l.Stock)...))
		f.deals = append(f.deals, d)
	}
	switch {
	case len(f.deals) > 0:
		f.migrate()
		return f, nil
	case other.Name() == game.Name():
		return nil, fmt.Errorf("%s: its deals of %s are under other rules of that name", path, game.Name())
	}
	return nil, fmt.Errorf("%s: holds deals of %s, but none of %s", path, other.Name(), game.Name())
}

// Name keeps a file apart from a source that has its name.
func (f *file) Name() string {
	if KindOf(f.name) != KindFile {
		return "./" + f.name
	}
	return f.name
}

func (f *file) Len() int               { return len(f.deals) }
func (f *file) WithSeed(uint64) Source { return f }

func (f *file) ID(index int) string {
	if index >= 0 && index < len(f.deals) && f.deals[index].id != "" {
		return f.deals[index].id
	}
	return fmt.Sprintf("%s/%d", f.name, index)
}

func (f *file) selection(index int) Kind {
	if index < 0 || index >= len(f.deals) {
		return ""
	}
	return f.deals[index].origin
}

// migrate goes by the ids for the origins that the file does not give, as those of release 4b90c0c do not.
func (f *file) migrate() {
	allMined := f.game.BuiltIn() == minedGame && !slices.ContainsFunc(f.deals, func(d fileDeal) bool { return !minedIDs()[d.id] })
	for i := range f.deals {
		switch d := &f.deals[i]; {
		case d.origin != "":
		case allMined:
			d.origin = KindMined
		default:
			d.origin = selectionOfID(d.id)
		}
	}
}

func (f *file) Deal(index int) (engine.State, error) {
	if index < 0 || index >= len(f.deals) {
		return engine.State{}, fmt.Errorf("%s holds %d deals of %s, so none at index %d", f.name, len(f.deals), f.game.Name(), index)
	}
	d := &f.deals[index]
	rest := d.cards[:f.game.NumCards()]
	var piles [engine.MaxPiles][]engine.Card
	for i := range f.game.NumPiles() {
		piles[i], rest = rest[:f.game.Dealt(i)], rest[f.game.Dealt(i):]
	}
	return f.game.Start(engine.Layout{
		Tableau: piles[:f.game.NumPiles()], Waste: rest[:d.waste], Stock: rest[d.waste:], RedealsLeft: int(d.redeals),
	})
}
