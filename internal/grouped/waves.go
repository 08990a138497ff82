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

	// The wave under way has the indices of the piles' top cards in these two lists. A card that is
	// uncovered joins the one or the other, which takes no branch.
	leaving, staying [256]uint8
	copies           feature.Copies // the cards that have surfaced
	shown            engine.CardSet // those that the waves have brought to the top
}

const (
	stages = 3
	// A card's wave is at most lastWave, or else never.
	lastWave = 6
	never    = lastWave + 1
	numWaves = never + 1
)

var allNever = [128]uint8(bytes.Repeat([]byte{never}, 128))

// sendWaves fills in the waves, and the wave of each fixed card.
func (s *analysis) sendWaves() {
	w, covered, bare := &s.waves, uint(0), uint8(0)
	copies := feature.Both(&s.home).Plus(feature.Both(new(s.p.Loose())))
	for i := range s.root.NumPiles() {
		top, isBare := s.top[i], s.covering[i] == 0 || s.top[i] < s.bottom[i]
		w.staying[bare], w.starts[i].n, w.starts[i].wave = top, 0, 0
		bare, covered, copies = bare+uint8(bit.Of(isBare)), covered|uint(bit.Of(!isBare))<<i, copies.Add(bit.If(isBare, s.set[top]))
	}
	*(*[len(allNever)]uint8)(w.of[:]) = allNever
	w.copies, w.shown = copies, 0
	open, left := s.p.OpenKeys(), s.numFixed
	for wave, moved := 0, true; moved; wave++ {
		// Any suit builds here, so a key is a rank, and that of a card's children the rank below.
		keys, ready := open|s.root.Keys(w.shown)>>1, w.copies.Ready(s.home[0])
		gone := s.sendWave(bare, uint8(min(wave, lastWave)), s.root.WithKeys(keys)|ready)
		left, moved = left-int(gone), gone > 0
		for piles := covered; piles != 0; piles &= piles - 1 {
			// The suits in a chain are not known, so a ready card of the rank will do.
			// Its keys are the n ranks below its parent, and as parents its cards open those a rank lower.
			i := uint(bits.TrailingZeros(piles)) % engine.MaxPiles
			top, n := s.top[i], s.covering[i]
			if chain := engine.CardSet(1<<n-1) << (s.key[top] - n); chain&^(keys|s.root.Keys(ready)) == 0 {
				covered, open, moved = covered&^(1<<i), open|chain|chain>>1, true
				w.copies, w.staying[bare], bare = w.copies.Add(s.set[top]), top, bare+1
			}
		}
		for stage := min(wave, stages-1); stage < stages; stage++ {
			w.surfaced[stage], w.left[stage] = w.copies.First, left
		}
	}
	for ; covered != 0; covered &= covered - 1 {
		w.staying[bare], bare = s.top[bits.TrailingZeros(covered)%engine.MaxPiles], bare+1
	}
	s.startWave(startTerms, w.staying[:bare], never)
}

// sendWave takes the given cards off the tops of the bare piles, and returns how many have left.
func (s *analysis) sendWave(bare, wave uint8, cards engine.CardSet) uint8 {
	w := &s.waves
	var leaving, staying uint8
	for _, top := range w.staying[:bare] {
		leaves := uint8(bit.Of(s.set[top]&cards != 0))
		w.leaving[leaving], w.staying[staying] = top, top
		leaving, staying = leaving+leaves, staying+1-leaves
	}
	s.startWave(startTerms, w.leaving[:leaving], wave)
	copies, shown := w.copies, w.shown
	for gone := uint8(0); gone < leaving; gone++ {
		top := w.leaving[gone]
		w.of[top] = wave
		top--
		leaves := uint8(bit.Of(s.set[top]&cards != 0))
		w.leaving[leaving], w.staying[staying] = top, top
		leaving, staying, copies, shown = leaving+leaves, staying+1-leaves, copies.Add(s.set[top]), shown|s.set[top]
	}
	w.copies, w.shown = copies, shown
	return leaving
}

// startTerms are given the cards beneath a card in place of those above it. Up to three, their grade is their number.
var startTerms = terms(func(g grades) feature.Quad {
	return feature.Pack(waveStart.At3(g.rank, g.wave, feature.Clip(g.depth, upToThree)))
})

// startWave notes that some cards are the first of their piles to leave in a wave. Empty piles are passed over.
func (s *analysis) startWave(t *cardTerms, tops []uint8, wave uint8) {
	base := t.standing[0] + t.wave[wave]
	for _, top := range tops {
		if starts := &s.waves.starts[s.pile[top]%engine.MaxPiles]; s.set[top] != 0 && starts.wave != wave {
			starts.features[starts.n%numWaves] = uint16(base + t.footing[s.footing[s.key[top]]] + t.above[beneath(s.site[top])])
			starts.n, starts.wave = starts.n+1, wave
		}
	}
}
