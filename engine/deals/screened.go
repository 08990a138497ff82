package deals

import (
	"fmt"
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/proof"
)

const (
	// Rules are refused unless leastPassed of the sample's first trialShuffles pass.
	leastPassed   = 10
	trialShuffles = 10_000
	// maxShuffles ends the search for one deal. Even if a tenth of the least share
	// passed, the chance of reaching it would be e^-100.
	maxShuffles = 1_000_000
	// sampleShuffles is the size of the sample that measures the share.
	sampleShuffles = 100_000
)

// screened is the source of uniform shuffles less those that the deadlock test, shown the stock, proves
// lost. No shuffle that can be won is left out, so a game's win rate is the rate on these deals times
// the share of shuffles that pass, which [ScreenSample] measures. A deal is the first shuffle that passes
// in its index's own random stream. That is rejection sampling, so each is as likely as any other.
type screened struct {
	stream
	screen *screen
}

func openScreened(s stream) (Source, error) {
	screen := newScreen(s.game)
	if passed := screen.sample(trialShuffles, leastPassed); passed < leastPassed {
		return nil, fmt.Errorf("%s has no screened deals: %d of %d shuffles pass the deadlock test, and at least %d must; "+
			"nearly every deal under these rules is lost", s.game.Name(), passed, trialShuffles, leastPassed)
	}
	return screened{s, screen}, nil
}

func (s screened) WithSeed(seed uint64) Source {
	s.seed = seed
	return s
}

func (s screened) Deal(index int) (engine.State, error) {
	var buf [engine.MaxCards]engine.Card
	pack := s.game.Pack(buf[:0])
	d := s.dice(index)
	for range maxShuffles {
		if d.shuffle(pack); s.screen.passes(pack) {
			return s.game.Deal(pack)
		}
	}
	return engine.State{}, fmt.Errorf("deal %s: none of %d shuffles passed the deadlock test", s.ID(index), maxShuffles)
}

// samples holds, by the hash of the rules, a function that counts the sample once.
var samples sync.Map

// ScreenSample returns how many of a sample of the game's shuffles pass the screen
// of the "screened" deals, and the sample's size. The counts depend on the rules
// alone, and the sample is independent of every source's deals. The first call for
// a set of rules takes up to about a second.
func ScreenSample(game *engine.Game) (passed, shuffles int) {
	count, _ := samples.LoadOrStore(game.Hash(), sync.OnceValue(func() int {
		return newScreen(game).sample(sampleShuffles, sampleShuffles)
	}))
	return count.(func() int)(), sampleShuffles
}

// A screen judges shuffled packs without laying them out, which would cost more
// than the test does.
type screen struct {
	game *engine.Game
	// rules is any deal of the game. The test asks it only what the rules allow.
	rules engine.View
}

func newScreen(game *engine.Game) *screen {
	sorted, _ := game.Deal(game.Pack(nil)) // a game's own pack is never refused
	return &screen{game, sorted.View}
}

// passes reports whether the deal that [engine.Game.Deal] makes of pack is not proved lost.
func (s *screen) passes(pack []engine.Card) bool {
	p := proof.Position{Redeals: s.rules.RedealsLeft()}
	for i := range s.game.NumPiles() {
		p.Piles[i], pack = pack[:s.game.Dealt(i)], pack[s.game.Dealt(i):]
	}
	p.Stock = pack
	return !p.Dead(&s.rules)
}

// sample counts how many of the first n shuffles of a fixed stream pass, and stops
// early once enough have.
func (s *screen) sample(n, enough int) (passed int) {
	pack, d := s.game.Pack(nil), stream{name: "screen sample"}.dice(0)
	for i := 0; i < n && passed < enough; i++ {
		if d.shuffle(pack); s.passes(pack) {
			passed++
		}
	}
	return passed
}
