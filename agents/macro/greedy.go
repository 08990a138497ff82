package macro

import "github.com/patience/patience/engine"

// Best plays in p the first of its choices that leads to the highest score, and returns it.
// It reports false if p has no choice.
func (g *Tree) Best(p *Position, score func(Choice, *Position) float32) (best Choice, ok bool) {
	var highest float32
	for choice, next := range g.Choices(p) {
		if s := score(choice, next); !ok || s > highest {
			best, g.best, highest, ok = choice, *next, s, true
		}
	}
	if ok {
		*p = g.best
	}
	return best, ok
}

// Greedy plays the [Tree.Best] choice in p, which is the root, and appends its moves to dst.
// While that leaves the position [Tree.Undecided], it takes the best choice from there too.
// No choice is ever taken back.
func (g *Tree) Greedy(dst []engine.Move, p *Position, score func(Choice, *Position) float32) []engine.Move {
	g.taken = g.taken[:0]
	for len(g.taken) == 0 || g.Undecided(p) {
		choice, ok := g.Best(p, score)
		if !ok {
			break
		}
		g.taken = append(g.taken, choice)
	}
	if len(g.taken) == 0 {
		return dst
	}
	return g.Line(dst, g.taken...)
}
