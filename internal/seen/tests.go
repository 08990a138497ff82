package seen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealid"
	"github.com/patience/patience/internal/dealmix"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/model"
)

// ErrTestDeals is wrapped by the error for deals that nothing may learn from.
var ErrTestDeals = errors.New("test deals are kept for reported figures")

// knownTests is the number of test deals of each generated source, from the first of seed 0, that
// are known by their cards alone. It is twice the most that a published table plays.
const knownTests = 10_000

// Tests tells a game's test deals from others. They are those of the test split, of any source
// and seed, and any that [Tests.Add] has been given.
type Tests struct {
	Game *engine.Game

	ids      dealid.Finder
	added    map[hash]bool
	addedIDs []string
}

// Add makes test deals of the first n of a list, as for a run that will report its figures on them.
func (t *Tests) Add(source deals.Source, n int) error {
	if deals.OriginOf(source).Kind.Generated() {
		return nil
	}
	if t.added == nil {
		t.added = map[hash]bool{}
	}
	for i := range n {
		deal, err := source.Deal(i)
		if err != nil {
			return err
		}
		t.added[hashOf(&deal)], t.addedIDs = true, append(t.addedIDs, source.ID(i))
	}
	return nil
}

// Check reports a test deal among the first n of source, or with n = 0 among all.
func (t *Tests) Check(ctx context.Context, source deals.Source, n int) error {
	origin, all := deals.OriginOf(source), cmp.Or(source.Len(), math.MaxInt)
	n = min(cmp.Or(n, all), all)
	switch {
	case origin.Split == deals.Test:
		return Refusal(source.Name(), source.ID(0))
	case dealid.Fixes(origin.Kind):
		if i := slices.IndexFunc(t.addedIDs, func(id string) bool { return Among(id, source, n) }); i >= 0 {
			return Refusal(source.Name(), t.addedIDs[i])
		}
		return nil
	}
	for i := range n {
		deal, err := source.Deal(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if t.Has(source.ID(i), &deal) {
			return Refusal(source.Name(), source.ID(i))
		}
	}
	return nil
}

// Refusal returns the error for a source or file that has the test deal of an id.
func Refusal(name, id string) error {
	return fmt.Errorf("%w, and %s has some, such as %.100s", ErrTestDeals, name, id)
}

// Has reports whether a deal is a test deal. An id is believed if it says so, and otherwise only
// if it is true to the cards.
func (t *Tests) Has(id string, deal *engine.State) bool {
	h := hashOf(deal)
	if stream, _, _ := dealid.Parse(id); stream.Split == deals.Test || t.added[h] {
		return true
	}
	if _, _, ok := t.ids.Verify(t.Game, id, deal); ok {
		return false
	}
	return firstTests(t.Game)[h]
}

// Taught reports whether test deals went into a model. One that does not say so may be older than
// that mark, so the deals that it lists are looked at too.
func (t *Tests) Taught(m *model.Model) (bool, error) {
	if marked := TestsWentInto(m); marked || m.Seen == "" {
		return marked, nil
	}
	set, err := Open(t.Game, m.Seen)
	if err != nil {
		return false, err
	}
	for h := range set.listed {
		if firstTests(t.Game)[h] {
			return true, nil
		}
	}
	return false, nil
}

// TestsWentInto reports whether a model has the mark of test deals, or names such deals as its own
// or an ancestor's.
func TestsWentInto(m *model.Model) bool {
	for a := range m.Lineage() {
		for _, name := range dealmix.Sources(a.Deals) {
			if kind := deals.KindOf(name); kind == deals.KindMined || kind.Generated() && a.Split == string(deals.Test) {
				return true
			}
		}
	}
	return m.TestDeals
}

// testsByRules holds, by the hash of the rules, a function that deals [firstTests] once.
var testsByRules sync.Map

// firstTests returns the test deals that an evaluation plays unless it is given a seed.
func firstTests(game *engine.Game) map[hash]bool {
	once, _ := testsByRules.LoadOrStore(game.Hash(), sync.OnceValue(func() map[hash]bool {
		known := map[hash]bool{}
		for _, name := range []string{"shuffled", "screened", "winnable:easy", "winnable:medium", "winnable:hard", "mined"} {
			source, err := deals.Open(game, userfile.Shipped+name, deals.Test, 0)
			for i := 0; err == nil && i < cmp.Or(source.Len(), knownTests); i++ { // not every game has every source
				var deal engine.State
				deal, err = source.Deal(i)
				known[hashOf(&deal)] = true
			}
		}
		return known
	}))
	return once.(func() map[hash]bool)()
}
