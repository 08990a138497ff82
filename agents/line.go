package agents

import "github.com/patience/patience/engine"

// A line is the rest of the moves that an agent has decided on.
type line struct {
	moves []engine.Move
	done  int
	// expected is the position that the next move was planned for.
	expected engine.View
}

// set replaces the line by moves from v.
func (l *line) set(v *engine.View, moves []engine.Move) {
	l.moves, l.done, l.expected = append(l.moves[:0], moves...), 0, *v
}

func (l *line) clear() { l.moves, l.done = l.moves[:0], 0 }

// next returns the line's next move, or NoMove if there is none or the real
// position is not the one planned for.
func (l *line) next(v *engine.View) engine.Move {
	if l.done == len(l.moves) || *v != l.expected {
		return engine.NoMove
	}
	m := l.moves[l.done]
	l.done++
	l.expected.Do(m)
	return m
}
