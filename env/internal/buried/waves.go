package buried

import (
	"github.com/patience/patience/engine"
)

// A waveMap says, by pile and height, how soon each card can leave in the deadlock test's
// easier game, where a parent takes any number of children. A wave takes off every card whose
// parent or lower cards came to the top in an earlier one.
type waveMap [engine.MaxPiles][engine.MaxCards]uint8

// never is the wave of a card that cannot leave, and later than any other.
const never = 12

// waves sums up a waveMap.
type waves struct {
	sum   int // over the cards that leave
	stuck int // the cards that do not
}

const noPile = -1

// sendWaves fills m. The top card of pile gone, unless that is noPile, counts as home and as no parent.
func sendWaves(v *engine.View, gone int, m *waveMap) (w waves) {
	home := v.HomeCopies()
	if gone != noPile {
		home.Add(v.Top(gone))
	}
	var (
		surfaced = home
		open     engine.CardSet
		left     [engine.MaxPiles][]engine.Card
	)
	uncover := func(i int, pile []engine.Card) {
		if left[i] = pile; len(pile) > 0 {
			surfaced.Add(pile[len(pile)-1])
			open |= offer(v, pile[len(pile)-1])
		}
	}
	for i := range v.NumPiles() {
		pile := v.Pile(i)
		if i == gone {
			pile = pile[:len(pile)-1]
		}
		uncover(i, pile)
	}
	for wave, moved := 0, true; moved; wave++ {
		keys, ready := open, surfaced.Ready(home[0])
		moved = false
		for i := range v.NumPiles() {
			for j := len(left[i]) - 1; j >= 0 && (keys.Has(v.Key(left[i][j])) || ready.Has(left[i][j])); j-- {
				m[i][j], w.sum, moved = uint8(min(wave, never-1)), w.sum+wave, true
				uncover(i, left[i][:j])
			}
		}
	}
	for i := range v.NumPiles() {
		for j := range left[i] {
			m[i][j] = never
		}
		w.stuck += len(left[i])
	}
	return w
}
