package solver

import (
	"slices"

	"github.com/patience/patience/engine"
)

// shorten returns a line that wins v, as the given one does, with its detours
// left out. The searches make no effort to be brief.
func shorten(v *engine.View, line []engine.Move) []engine.Move {
	for before := 0; before != len(line); {
		before = len(line)
		at := *v
		for i := 0; i < len(line); {
			if shorter, ok := join(&at, line[i:]); ok {
				line = append(line[:i], shorter...)
				continue
			}
			at.Do(line[i])
			i++
		}
	}
	return line
}

// join tries to make one move, or none, of the line's first move and the next
// move of the same cards. It tries the joint move at the time of either.
func join(v *engine.View, line []engine.Move) ([]engine.Move, bool) {
	first := line[0]
	if !first.To().IsPile() {
		return nil, false
	}
	j := 1 + slices.IndexFunc(line[1:], func(m engine.Move) bool { return m.From() == first.To() || m.To() == first.To() })
	if j == 0 || line[j].From() != first.To() || line[j].Count() != first.Count() {
		return nil, false
	}
	var joint []engine.Move
	if first.From() != line[j].To() {
		joint = append(joint, engine.NewMove(first.From(), line[j].To(), first.Count()))
	}
	between, after := line[1:j], line[j+1:]
	for _, parts := range [...][3][]engine.Move{{between, joint, after}, {joint, between, after}} {
		if wins(*v, parts[:]...) {
			return slices.Concat(parts[:]...), true
		}
	}
	return nil, false
}

// wins reports whether the lines, one after another, are legal and win.
func wins(v engine.View, lines ...[]engine.Move) bool {
	for _, line := range lines {
		for _, m := range line {
			if !v.Legal(m) {
				return false
			}
			v.Do(m)
		}
	}
	return v.Won()
}
