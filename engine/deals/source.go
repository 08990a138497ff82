package deals

import (
	"fmt"
	"os"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// A Split keeps the generated deals for training, for choosing among models and
// for reporting apart.
type Split string

// The splits.
const (
	Train      Split = "train"
	Validation Split = "validation"
	Test       Split = "test"
)

// ParseSplit returns the split of the given name.
func ParseSplit(name string) (Split, error) {
	return suggest.OneOf("split", name, Train, Validation, Test)
}

// A Source is a numbered list of deals. Goroutines may share it. Environments and evaluations
// take any type that implements it, if the same index always gives the same deal, and each deal
// is one that [engine.Game.Deal] or [engine.Game.Start] returned.
type Source interface {
	// Name returns the source as tables name it, such as "winnable:easy".
	Name() string
	// Len returns the number of deals, or 0 if they have no end.
	Len() int
	// Deal returns the deal at index, counted from 0. Those of this package allocate nothing.
	Deal(index int) (engine.State, error)
	// ID returns a label for the deal at index, for game files and tables.
	ID(index int) string
	// WithSeed returns the source for another seed. A finite source ignores it.
	WithSeed(seed uint64) Source
}

// Open returns the deals of game that spec names. An empty spec is "shuffled".
// A generated deal is fixed by the source, split, seed and index alone, on every
// platform and in every release; a finite source ignores split and seed.
func Open(game *engine.Game, spec string, split Split, seed uint64) (Source, error) {
	split, err := ParseSplit(string(split))
	if err != nil {
		return nil, err
	}
	kind, name := parseSpec(spec)
	if kind != KindFile {
		if err := userfile.CheckWord(spec, "deal source", userfile.IsText); err != nil {
			return nil, err
		}
	}
	switch kind {
	case KindShuffled:
		return shuffled{stream{game, name, split, seed}}, nil
	case KindScreened:
		return openScreened(stream{game, name, split, seed})
	case KindWinnable:
		return newWinnable(stream{game, name, split, seed})
	case KindMined:
		return openMined(game)
	case KindPySol:
		return openPysol(game, name[len(pysolPrefix):])
	}
	source, err := openFile(game, spec)
	// Some systems give another error than ErrNotExist for a name with a colon.
	if _, missing := os.Stat(spec); missing != nil && !strings.ContainsAny(spec, `./\`) {
		if strings.Contains(spec, "=") {
			return nil, fmt.Errorf("%.100q is a mix, which only training deals can be; name one source", spec)
		}
		return nil, suggest.Unknown("deal source", spec, []string{
			"shuffled", "screened", "winnable", "winnable:easy", "winnable:medium", "winnable:hard", "mined", "pysol:32001-33000",
		})
	}
	return source, err
}

// noSuchDeal is the error for an index outside a finite source.
func noSuchDeal(source string, held, index int) error {
	return fmt.Errorf("%s holds %d deals, so none at index %d", source, held, index)
}
