package deals

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
)

// Count returns the number of deals to take from source: as many as were asked for or, if
// that is 0, all of a finite source and standard of an endless one. It fails if a finite source
// holds too few.
func Count(source Source, asked, standard int) (int, error) {
	held := source.Len()
	if held > 0 && asked > held {
		return 0, fmt.Errorf("%d episodes were asked for, but %s holds %d deals", asked, source.Name(), held)
	}
	return cmp.Or(asked, held, standard), nil
}

// Records yields the first n deals of source, which are of game, as games with no moves.
func Records(game *engine.Game, source Source, n int) iter.Seq2[*gamefile.Record, error] {
	return func(yield func(*gamefile.Record, error) bool) {
		for i := range n {
			start, err := source.Deal(i)
			if !yield(&gamefile.Record{Game: game, ID: source.ID(i), Origin: string(Selection(source, i)), Start: start}, err) {
				return
			}
		}
	}
}
