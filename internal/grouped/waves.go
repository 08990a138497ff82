package grouped

import (
	"bytes"
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

// Waves grade how soon each fixed card can leave in the deadlock test's easier game, where a
// parent takes any number of children. A wave takes off every card whose parent or lower cards
// came to the top in an earlier one. This is the h-max heuristic of automated planning. With the
// bottom card first, and any suit building:
//
//	pile 1   K 8 6    wave 0: the 6 leaves for the 7
//	pile 2   3 7      wave 1: the 7 leaves for the 8
//	                  the K, the 8 and the 3 never leave
type waves struct {
	of [256]uint8 // by the index of a fixed card
	// starts has, by pile, the feature of the first card to leave in each wave after wave 0.
	starts [engine.MaxPiles]struct {
		features [numWaves]uint16
		n, wave  uint8
	}
	// After the first wave, the second and the last: the cards that are home or have been on
	// top, and the number of fixed cards that are left.
	surfaced [stages]engine.CardSet
	left     [stages]int

	// The waves under way.
	top          [engine.MaxPiles]uint8          // the index of each pile's top card
	shown        [engine.MaxPiles]engine.CardSet // that card, unless it is covered or there is none
	at           feature.Copies                  // the cards that have surfaced
	open, opened engine.CardSet                  // the keys that have had a parent, and the cards that have come to the top
	fixed        int
}

const (
	stages = 3
	// A card's wave is at most lastWave, or else never.
	lastWave = 6
	never    = lastWave + 1
	numWaves = never + 1
)

// sendWaves fills in the waves, and the wave of each fixed card.
func (s *analysis) sendWaves() {
	w, loose := &s.waves, s.p.Loose()
	surfaced := feature.Both(&s.home).Plus(feature.Both(&loose))
	var live, covered uint
	for i := range s.rules.NumPiles() {
		w.top[i], w.starts[i].n, w.starts[i].wave = s.bottom[i+1]-1, 0, 0
		has, bare := s.bottom[i+1] > s.bottom[i], s.covering[i] == 0
		live, covered = live|uint(bit.Of(has))<<i, covered|uint(bit.Of(has)&^bit.Of(bare))<<i
		w.shown[i] = bit.If(has, bit.If(bare, s.Card[w.top[i]].Set()))
		surfaced = surfaced.Add(w.shown[i])
	}
	*(*[128]uint8)(w.of[:]) = allNever
	w.at, w.open, w.opened, w.fixed = surfaced, s.p.OpenKeys(), 0, int(s.numFixed)
	for wave, moved := 0, true; moved; wave++ {
		keys, ready := w.open, w.at.Ready(s.home[0])
		leaving, able := s.rules.WithKeys(keys)|ready, uint(0)
		for i := s.rules.NumPiles() - 1; i >= 0; i-- {
			able = 2*able + uint(bit.Of(w.shown[i%engine.MaxPiles]&leaving != 0))
		}
		moved = able != 0
		for piles := covered; piles != 0; piles &= piles - 1 {
			// The suits in a chain are not known, so a ready card of the rank will do.
			// Its keys are the n ranks below c, and as parents its cards open those a rank lower.
			i := bits.TrailingZeros(piles) % engine.MaxPiles
			c, n := s.Card[w.top[i]], s.covering[i]
			if chain := engine.CardSet(1<<n-1) << (s.keys.of[c] - engine.Card(n)); chain&^(keys|s.rules.Keys(ready)) == 0 {
				covered, w.open, moved = covered&^(1<<i), w.open|chain|chain>>1, true
				w.at, w.shown[i] = w.at.Add(c.Set()), c.Set()
			}
		}
		own := uint8(min(wave, lastWave))
		s.startWave(able, own)
		for able != 0 {
			able = s.lowerPiles(able, own, leaving)
		}
		for stage := min(wave, stages-1); stage < stages; stage++ {
			w.surfaced[stage], w.left[stage] = w.at.First, w.fixed
		}
	}
	for i := range s.rules.NumPiles() {
		live &^= uint(bit.Of(w.top[i]+1 == s.bottom[i])) << i
	}
	s.startWave(live, never)
}

var allNever = [128]uint8(bytes.Repeat([]byte{never}, 128))

// startWave notes that the top cards of some piles are the first of them to leave in a wave.
func (s *analysis) startWave(piles uint, wave uint8) {
	for ; piles != 0; piles &= piles - 1 {
		i := uint(bits.TrailingZeros(piles)) % engine.MaxPiles
		top, starts := s.waves.top[i], &s.waves.starts[i]
		starts.features[starts.n%numWaves] = uint16(waveStart.At3(s.Card[top].Rank()-1, int(wave), feature.Clip(int(beneath(s.site[top])), upToThree)))
		starts.n, starts.wave = starts.n+uint8(bit.Of(wave != starts.wave)), wave
	}
}

// lowerPiles takes a card off each of some piles, and returns those whose next card leaves too. To go
// round the piles, and not down each, spares a branch that cannot be foreseen.
func (s *analysis) lowerPiles(piles uint, wave uint8, leaving engine.CardSet) (again uint) {
	w := &s.waves
	at := w.at
	for ; piles != 0; piles &= piles - 1 {
		i := uint(bits.TrailingZeros(piles)) % engine.MaxPiles
		top := w.top[i]
		shown := bit.If(s.site[top] != 0, s.Card[top-1].Set())
		w.of[top], w.top[i], w.shown[i], w.fixed = wave, top-1, shown, w.fixed-1
		at, w.opened = at.Add(shown), w.opened|shown
		again |= bit.If(shown&leaving != 0, piles&-piles)
	}
	w.at, w.open = at, w.open|s.rules.Keys(w.opened)>>1
	return again
}
