package agents

import "github.com/patience/patience/engine"

// A line is the rest of the moves that an agent has decided on.
type line struct {
	moves []engine.Move
	done  int
	// expected is the position that the next move was planned for.
	expected engine.View
}

func (l *line) clear() { l.moves, l.done = l.moves[:0], 0 }

// next returns the line's next move. If there is none, or the real position is not the one planned
// for, plan first appends a new line to an empty one. It appends nothing to give up.
func (l *line) next(v *engine.View, plan func(dst []engine.Move) []engine.Move) engine.Move {
	if l.done == len(l.moves) || *v != l.expected {
		l.moves, l.done, l.expected = plan(l.moves[:0]), 0, *v
	}
	if len(l.moves) > 0 {
		l.expected.Do(l.moves[l.done])
		l.done++
	}
	return l.last()
}

// last returns the move that next last returned.
func (l *line) last() engine.Move {
	if l.done == 0 {
		return GiveUp
	}
	return l.moves[l.done-1]
}
