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
	// of is by the index of a fixed card. A loose one has numWaves, plus the last two grades of its looseCard.
	of [256]uint8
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
	tops   [engine.MaxPiles]uint8 // the index of each pile's top card, or 0 while it is covered
	copies feature.Copies         // the cards that have surfaced
	shown  engine.CardSet         // those that the waves have brought to the top
}

const (
	stages = 3
	// A card's wave is at most lastWave, or else never.
	lastWave = 6
	never    = lastWave + 1
	numWaves = never + 1
)

var allNever = [128]uint8(bytes.Repeat([]byte{never}, 128))

// beginWaves readies the waves, and returns the piles that are covered.
func (s *analysis) beginWaves() (covered uint) {
	w := &s.waves
	copies := feature.Both(&s.home).Plus(feature.Both(new(s.p.Loose())))
	for i := range s.root.NumPiles() {
		top := bit.If(s.covering[i] == 0, s.top[i])
		w.tops[i], w.starts[i].n, w.starts[i].wave = top, 0, 0
		covered, copies = covered|uint(bit.Of(top != s.top[i]))<<i, copies.Add(s.set[top])
	}
	*(*[len(allNever)]uint8)(w.of[:]) = allNever
	for i, spare := s.seenEnd, s.p.Spare(); i < s.looseEnd; i++ {
		parents := feature.Clip(max(int(spare[s.rules.child[s.Card[i]]%engine.CardLimit]), 0), upToThree)
		w.of[i] = numWaves + uint8(yesOrNo*parents) + s.Place[i]
	}
	w.copies, w.shown = copies, 0
	return covered
}

// sendWaves fills in the waves, and the wave of each fixed card.
func (s *analysis) sendWaves() {
	w, covered := &s.waves, s.beginWaves()
	open, left := s.p.OpenKeys(), s.numFixed
	for wave, moved := 0, true; moved; wave++ {
		// Any suit builds here, so a key is a rank, and that of a card's children the rank below.
		keys, ready := open|s.root.Keys(w.shown)>>1, w.copies.Ready(s.home[0])
		gone := s.sendWave(uint8(min(wave, lastWave)), s.root.WithKeys(keys)|ready)
		left, moved = left-gone, gone > 0
		for piles := covered; piles != 0; piles &= piles - 1 {
			// The suits in a chain are not known, so a ready card of the rank will do.
			// Its keys are the n ranks below its parent, and as parents its cards open those a rank lower.
			i := uint(bits.TrailingZeros(piles)) % engine.MaxPiles
			top, n := s.top[i], s.covering[i]
			if chain := engine.CardSet(1<<n-1) << (s.key[top] - n); chain&^(keys|s.root.Keys(ready)) == 0 {
				covered, open, moved = covered&^(1<<i), open|chain|chain>>1, true
				w.copies, w.tops[i] = w.copies.Add(s.set[top]), top
			}
		}
		for stage := min(wave, stages-1); stage < stages; stage++ {
			w.surfaced[stage], w.left[stage] = w.copies.First, left
		}
	}
	for ; covered != 0; covered &= covered - 1 {
		i := bits.TrailingZeros(covered) % engine.MaxPiles
		w.tops[i] = s.top[i]
	}
	for i := range s.root.NumPiles() {
		if s.set[w.tops[i]] != 0 {
			s.startWave(i, never)
		}
	}
}

// sendWave takes the given cards off the tops of the piles, and returns how many have left.
func (s *analysis) sendWave(wave uint8, cards engine.CardSet) (gone int) {
	w := &s.waves
	for i, top := range w.tops[:s.root.NumPiles()] {
		if s.set[top]&cards == 0 {
			continue
		}
		s.startWave(i, wave)
		for s.set[top]&cards != 0 {
			w.of[top], top, gone = wave, top-1, gone+1
			w.copies, w.shown = w.copies.Add(s.set[top]), w.shown|s.set[top]
		}
		w.tops[i] = top
	}
	return gone
}

// startWave notes that a pile's top card is the first of it to leave in a wave.
func (s *analysis) startWave(pile int, wave uint8) {
	if starts := &s.waves.starts[pile%engine.MaxPiles]; starts.wave != wave {
		starts.features[starts.n%numWaves] = s.asStart[s.waves.tops[pile%engine.MaxPiles]] + upToThree*uint16(wave)
		starts.n, starts.wave = starts.n+1, wave
	}
}
