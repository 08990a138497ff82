package solver

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// widestWindow is the most ranks that a window counts, unless the Queens are among them.
// Wider ones are seldom both lost and exhausted.
const widestWindow = 4

// A ladder is the windows that end at one rank, each a rank wider than the last. Each is
// searched only where the one before can be won, which leaves it far fewer positions.
type ladder struct {
	game       *tallySearch // of the tree that the windows are made from
	top, width int
	rungs      []*tallySearch // those begun so far
	won        int            // the number of rungs whose root can be won
}

// ladders returns a ladder for each rank that needs parents, from the Queens down.
func ladders(game *tallySearch) (all []*ladder) {
	if game.tree.Root().Fillers() != 0 { // a space makes up for any shortage
		return nil
	}
	const queen = engine.King - 1
	for top := queen; top > engine.Ace; top-- {
		l := &ladder{game: game, top: top, width: top - engine.Ace}
		if top < queen {
			l.width = min(l.width, widestWindow)
		}
		all = append(all, l)
	}
	return all
}

// climb searches rung after rung, until one is lost, all are won or the turn ends.
func (l *ladder) climb() Verdict {
	for ; l.won < l.width; l.won++ {
		if l.won == len(l.rungs) {
			l.addRung()
		}
		if verdict := l.rungs[l.won].solveRoot(); verdict != Winnable {
			return verdict
		}
	}
	return Winnable
}

func (l *ladder) addRung() {
	n := len(l.rungs)
	ranks := uint16(2<<l.top - 1<<(l.top-n))
	rung := &tallySearch{tree: l.game.tree.Window(ranks), budget: l.game.budget, known: l.game.known, salt: seed.Mix(uint64(ranks))}
	if n > 0 {
		rung.easier = l.rungs[n-1]
	}
	l.rungs = append(l.rungs, rung)
}
