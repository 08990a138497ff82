package deals

import (
	"fmt"

	"github.com/patience/patience/engine"
)

// Pool returns the first n deals of source as a finite source, under the same
// name and ids. Like any finite source, it ignores a later seed.
func Pool(source Source, n int) (Source, error) {
	switch held := source.Len(); {
	case n < 1:
		return nil, fmt.Errorf("a pool needs at least 1 deal, not %d", n)
	case held > 0 && n > held:
		return nil, fmt.Errorf("%s holds %d deals, too few for a pool of %d", source.Name(), held, n)
	}
	return pool{source, n}, nil
}

type pool struct {
	Source
	n int
}

func (p pool) Len() int               { return p.n }
func (p pool) WithSeed(uint64) Source { return p }

func (p pool) Deal(index int) (engine.State, error) {
	if index < 0 || index >= p.n {
		return engine.State{}, noSuchDeal("the pool of "+p.Name(), p.n, index)
	}
	return p.Source.Deal(index)
}
