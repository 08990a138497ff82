package features

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// Waves grade how soon each fixed card can leave in the deadlock test's easier game, where a
// parent takes any number of children. A wave takes off every card whose parent or lower cards
// came to the top in an earlier one. This is the h-max heuristic of automated planning.
type waves struct {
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
		if top[i] = s.bottom[i+1]; top[i] == s.bottom[i] {
			continue
		}
		if live |= 1 << i; s.covering[i] > 0 {
			covered |= 1 << i
		} else {
			surfaced.Add(s.at(int(top[i]) - 1).card)
		}
	}
	left := s.numFixed()
	for j := range left {
		s.at(j).wave = never
	}

	open := s.p.OpenKeys()
	for wave, moved := 0, true; moved; wave++ {
		keys, ready := open, surfaced.Ready(home[0])
		moved = false
		for piles := live; piles != 0; piles &= piles - 1 {
			i := bits.TrailingZeros16(piles) % engine.MaxPiles
			c := s.at(int(top[i]) - 1)
			if covered>>i&1 != 0 {
				// The suits in a chain are not known, so a ready card of the rank will do.
				n := s.covering[i]
				if chain := engine.CardSet(1<<n-1) << (c.key - engine.Card(n)); chain&^(keys|s.rules.Keys(ready)) == 0 {
					covered, open, moved = covered&^(1<<i), open|chain|chain>>1, true
					surfaced.Add(c.card)
				}
				continue
			}
			for keys.Has(c.key) || ready.Has(c.card) {
				c.wave, left, moved = uint8(min(wave, lastWave)), left-1, true
				if top[i]--; top[i] == s.bottom[i] {
					live &^= 1 << i
					break
				}
				c = s.at(int(top[i]) - 1)
				open |= c.childKey.Set()
				surfaced.Add(c.card)
			}
		}
		for stage := min(wave, stages-1); stage < stages; stage++ {
			s.waves.surfaced[stage], s.waves.left[stage] = surfaced[0], left
		}
	}
}
