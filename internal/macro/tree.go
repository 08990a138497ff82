package macro

import (
	"iter"

	"github.com/patience/patience/engine"
)

// A Tree is the positions that choices lead to from a root, as far as the draw of an
// unseen card. It is for one goroutine. The zero value is ready for [Tree.Reset].
type Tree struct {
	// Shortlist, unless it is 0, thins out [Tree.Choices] for speed. Of the choices that differ
	// only in which piles the frozen cards go to, of which there can be hundreds, it leaves so
	// many: those that bury least.
	Shortlist int
	// Extra counts the work that is seldom done but can be long, in steps of about a choice's time.
	Extra int

	root  engine.View
	start tally // of the root
	// A card fits on the cards whose childKey is its key.
	key, childKey [engine.CardLimit]engine.Card
	fillKeys      engine.CardSet // the keys of the cards that may fill a space

	// concrete is set if every position keeps a view, and every choice is played in it.
	concrete bool
	// suits is nil unless the rules are those for which tallies keep [chains].
	suits *suitSets
	// shares is set if suits is to be the shared table. A search has its own, since its size counts towards a limit.
	shares bool
	log    *[]loggedEdit // receives the edits of suits, unless it is nil

	// Memory that is used again from call to call.
	choices, forced, taken []Choice
	groups                 [][]Choice
	costs                  []int
	next, best             Position
	real                   engine.View
	arranger               arranger
	// views holds those of the first positions since the root was set.
	views []engine.View
}

// keptViews is enough views for the choices of most positions. A search that needs more leaves
// the rest to the garbage collector.
const keptViews = 32

// copyView returns a copy of v that lasts until the root is next set.
func (tree *Tree) copyView(v *engine.View) *engine.View {
	if len(tree.views) == keptViews {
		return new(*v)
	}
	tree.views = append(tree.views, *v)
	return &tree.views[len(tree.views)-1]
}

// Reset makes v the root, and returns its position. Earlier positions are void.
func (tree *Tree) Reset(v *engine.View) Position {
	tree.setRoot(v)
	return tree.begin()
}

func (tree *Tree) setRoot(v *engine.View) {
	if !sameRules(&tree.root, v) {
		tree.fillKeys, tree.suits = v.Keys(v.Fillers()), nil
		for c := range v.Cards().All() {
			tree.key[c], tree.childKey[c] = v.Key(c), v.ChildKey(c)
		}
	}
	tree.root, tree.views = *v, tree.views[:0]
	anySuit := v.Keys(engine.Aces).Len() == 1
	chained := anySuit && tree.fillKeys == 0 && !v.RunMoves()
	switch {
	case !chained:
	case tree.shares:
		tree.suits = sharedSuitSets()
	case tree.suits == nil || tree.suits.full():
		tree.suits = newSuitSets()
	}
	tree.concrete = !chained && !v.RunMoves()
}

// ResetConcrete is [Tree.Reset] for a caller that needs every position's
// [Position.View]. That fixes at each choice which suit lies where, so the tree may not
// be complete where it otherwise would be.
func (tree *Tree) ResetConcrete(v *engine.View) Position {
	tree.setRoot(v)
	tree.concrete = true
	return tree.begin()
}

// ResetShown is [Tree.Reset] for a caller that needs [Tree.Show]. It loses no choice.
func (tree *Tree) ResetShown(v *engine.View) Position {
	tree.setRoot(v)
	tree.concrete = !tree.Freezes()
	return tree.begin()
}

// adopt makes the tree one with the other's root and positions, which another goroutine may use.
func (tree *Tree) adopt(other *Tree) {
	tree.root, tree.start, tree.concrete, tree.suits, tree.shares = other.root, other.start, other.concrete, other.suits, other.shares
	tree.key, tree.childKey, tree.fillKeys, tree.views = other.key, other.childKey, other.fillKeys, tree.views[:0]
}

// begin returns the root's position, and keeps its tally for [Tree.Line].
func (tree *Tree) begin() Position {
	p := tree.At(&tree.root)
	tree.start = p.tally
	return p
}

// sameRules reports whether two views have the same cards, and build and fill alike.
func sameRules(a, b *engine.View) bool {
	return a.Cards() == b.Cards() && a.Keys(engine.Aces) == b.Keys(engine.Aces) &&
		a.RunMoves() == b.RunMoves() && a.Fillers() == b.Fillers()
}

// Root returns the view that the tree starts from, which also answers for the rules.
func (tree *Tree) Root() *engine.View { return &tree.root }

// Complete reports whether choices reach all that real play does. They do where runs
// move, and where single cards build on any suit and spaces stay empty. Elsewhere only
// the plain ways to carry a run through the spaces are tried.
func (tree *Tree) Complete() bool { return tree.root.RunMoves() || tree.Freezes() && !tree.concrete }

// Freezes reports whether choices say where cards freeze, which they do where single cards
// build on any suit and spaces stay empty. Only then does [Tree.Shortlist] leave any out.
func (tree *Tree) Freezes() bool { return tree.suits != nil }

// Freezes is [Tree.Freezes] for the trees of some rules.
func Freezes(r engine.Rules) bool {
	return r.Build == engine.AnySuit && r.Fill == engine.FillNone && !r.RunMoves
}

// Bytes returns about how much memory the tree has grown by.
func (tree *Tree) Bytes() int {
	if tree.suits == nil {
		return 0
	}
	return int(tree.suits.bytes.Load())
}

// At returns the position of v, which moves have reached from the root.
func (tree *Tree) At(v *engine.View) Position {
	p := Position{tally: tree.tallyOf(v)}
	if tree.concrete {
		p.view = tree.copyView(v)
	}
	return p
}

// Play sets next to the position that a choice of [Tree.Candidates] leads to from p. They may
// be the same. It reports false, and spoils next, if the tree is not complete and found
// no way to play the choice.
func (tree *Tree) Play(next, p *Position, choice Choice) bool {
	*next = *p
	if !tree.concrete {
		tree.advance(&next.tally, choice, nil)
		return true
	}
	next.view = tree.copyView(p.view)
	return tree.realize(mover{View: next.view}, &next.tally, choice)
}

// playIn is [Tree.Play] with the caller's memory for the view, if next is to have one.
func (tree *Tree) playIn(view *engine.View, next, p *Position, choice Choice) bool {
	if !tree.concrete {
		return tree.Play(next, p, choice)
	}
	*view, *next = *p.view, *p
	next.view = view
	return tree.realize(mover{View: view}, &next.tally, choice)
}

// Choices yields the candidates that can be played in p, each with the position that it leads
// to, which is valid until the next. The loop's body may not call Choices.
func (tree *Tree) Choices(p *Position) iter.Seq2[Choice, *Position] {
	return func(yield func(Choice, *Position) bool) {
		for _, choice := range tree.listed(p) {
			if tree.Play(&tree.next, p, choice) && !yield(choice, &tree.next) {
				return
			}
		}
	}
}

// listed returns the candidates in p that the shortlist leaves, until the next call.
func (tree *Tree) listed(p *Position) []Choice {
	if tree.choices = tree.Candidates(tree.choices[:0], p); tree.Shortlist > 0 {
		tree.choices = tree.shortlist(tree.choices, p)
	}
	return tree.choices
}

// Line appends to dst the moves that play choices from the root. Where they end [Tree.Undecided], it
// settles the suits, which may lose a game that the choices have not: a player goes on as [Tree.Decide] does.
func (tree *Tree) Line(dst []engine.Move, choices ...Choice) []engine.Move {
	tree.real = tree.root
	m, t := mover{&tree.real, &dst}, tree.start
	if !tree.concrete {
		tree.realize(m, &t, choices...)
		return dst
	}
	for _, choice := range choices {
		tree.realize(m, &t, choice)
	}
	return dst
}

// realize plays choices in the mover's position and in t, which is its tally.
func (tree *Tree) realize(m mover, t *tally, choices ...Choice) bool {
	if tree.suits != nil {
		tree.arrange(m, t, choices, tree.bestAssignments)
		*t = tree.tallyOf(m.View)
		return true
	}
	m.gather()
	ok := true
	for _, choice := range choices {
		tree.advance(t, choice, func(before *tally, choice Choice) { ok = ok && m.play(before, choice) })
	}
	return ok
}
