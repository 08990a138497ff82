package grouped

import (
	"math/bits"

	"github.com/patience/patience/engine"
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
	of [feature.MaxCards]uint8 // by the index of a fixed card
	// After the first wave, the second and the last: the cards that are home or have been on
	// top, and the number of fixed cards that are left.
	surfaced [stages]engine.CardSet
	left     [stages]int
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
	home := s.p.Home()
	surfaced := home.Plus(s.p.Loose())
	var top [engine.MaxPiles]uint8 // 1 + the index in the analysis of each pile's top card
	var live, covered uint16
	for i := range s.rules.NumPiles() {
		top[i] = s.bottom[i+1]
		if top[i] == s.bottom[i] {
			continue
		}
		live |= 1 << i
		if s.covering[i] > 0 {
			covered |= 1 << i
		} else {
			surfaced.Add(s.cards.At(int(top[i]) - 1).Card)
		}
	}
	left := s.numFixed()
	for j := range left {
		s.waves.of[j] = never
	}

	open := s.p.OpenKeys()
	for wave, moved := 0, true; moved; wave++ {
		keys, ready := open, surfaced.Ready(home[0])
		moved = false
		for piles := live; piles != 0; piles &= piles - 1 {
			i := bits.TrailingZeros16(piles) % engine.MaxPiles
			c := s.cards.At(int(top[i]) - 1)
			if covered>>i&1 != 0 {
				// The suits in a chain are not known, so a ready card of the rank will do.
				// Its keys are the n ranks below c, and as parents its cards open those a rank lower.
				n := s.covering[i]
				chain := engine.CardSet(1<<n-1) << (c.Key - engine.Card(n))
				if chain&^(keys|s.rules.Keys(ready)) == 0 {
					covered, open, moved = covered&^(1<<i), open|chain|chain>>1, true
					surfaced.Add(c.Card)
				}
				continue
			}
			for keys.Has(c.Key) || ready.Has(c.Card) {
				s.waves.of[top[i]-1], left, moved = uint8(min(wave, lastWave)), left-1, true
				top[i]--
				if top[i] == s.bottom[i] {
					live &^= 1 << i
					break
				}
				c = s.cards.At(int(top[i]) - 1)
				open |= c.ChildKey.Set()
				surfaced.Add(c.Card)
			}
		}
		for stage := min(wave, stages-1); stage < stages; stage++ {
			s.waves.surfaced[stage], s.waves.left[stage] = surfaced[0], left
		}
	}
}
