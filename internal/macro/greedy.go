package macro

import "github.com/patience/patience/engine"

// Best plays in p the first of its choices that leads to the highest score, and returns it.
// It reports false if p has no choice.
func (tree *Tree) Best(p *Position, score func(Choice, *Position) float32) (best Choice, ok bool) {
	var highest float32
	for choice, next := range tree.Choices(p) {
		if s := score(choice, next); !ok || s > highest {
			best, tree.best, highest, ok = choice, *next, s, true
		}
	}
	if ok {
		*p = tree.best
	}
	return best, ok
}

// Greedy plays the [Tree.Best] choice in p, which is the root, and appends its moves to dst.
// While that leaves the position [Tree.Undecided], it takes the best choice from there too.
// No choice is ever taken back.
func (tree *Tree) Greedy(dst []engine.Move, p *Position, score func(Choice, *Position) float32) []engine.Move {
	tree.taken = tree.taken[:0]
	for len(tree.taken) == 0 || tree.Undecided(p) {
		choice, ok := tree.Best(p, score)
		if !ok {
			break
		}
		tree.taken = append(tree.taken, choice)
	}
	if len(tree.taken) == 0 {
		return dst
	}
	return tree.Line(dst, tree.taken...)
}
