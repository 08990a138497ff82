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

// Greedy is [Tree.Decide] by the [Tree.Best] choices.
func (tree *Tree) Greedy(dst []engine.Move, p *Position, score func(Choice, *Position) float32) []engine.Move {
	return tree.Decide(dst, p, func(p *Position) (Choice, bool) { return tree.Best(p, score) })
}

// Decide has pick play a choice in p, which is the root, and appends its moves to dst. While that leaves
// the position [Tree.Undecided], pick plays one from there too, unless it reports that there is none.
// No choice is ever taken back.
func (tree *Tree) Decide(dst []engine.Move, p *Position, pick func(*Position) (Choice, bool)) []engine.Move {
	tree.taken = tree.taken[:0]
	for len(tree.taken) == 0 || tree.Undecided(p) {
		choice, ok := pick(p)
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
