// Package macro lists the macro moves, or choices, in a position. It is the one generator of the
// agents, the learners and the solver.
//
// Most legal moves only shift cards between equal parents, and can be taken back. A
// [Position] therefore stands for all the positions that such moves connect, and a
// [Choice] is one move that cannot be taken back, with the moves that prepare it and the
// safe cards that then go home. Every choice makes progress, so no line of choices repeats
// a position. [Tree.Line] turns choices into legal moves.
//
// A search needs only [Tree.Reset], [Tree.Choices] and [Tree.Line]. The rest describes
// positions to those who judge them, and gives easier trees to those who prove them lost.
//
// Where [Tree.Complete] holds, a game that can be won can be won by its choices.
// docs/solver.md has the argument.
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

	root  engine.View
	start tally // of the root
	// A card fits on the cards whose childKey is its key.
	key, childKey [engine.CardLimit]engine.Card
	fillKeys      engine.CardSet // the keys of the cards that may fill a space

	// concrete is set if every position keeps a view, and every choice is played in it.
	concrete bool
	// exempt holds the keys whose parents are not counted; see [Tree.Window].
	exempt   engine.CardSet
	rootHome engine.Copies // set only in a window
	// suits is nil unless the rules are those for which tallies keep [chains].
	suits *suitSets
	log   *[]loggedEdit // receives the edits of suits, unless it is nil

	// Memory that is used again from call to call.
	choices, forced, taken []Choice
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
func (g *Tree) copyView(v *engine.View) *engine.View {
	if g.views == nil {
		g.views = make([]engine.View, 0, keptViews)
	}
	n := len(g.views)
	if n == keptViews {
		return new(*v)
	}
	g.views = g.views[:n+1]
	g.views[n] = *v
	return &g.views[n]
}

// keptSuitBytes is the most memory of earlier roots' seatings that Reset keeps, to
// save working them out again.
const keptSuitBytes = 16 << 20

// Reset makes v the root, and returns its position. Earlier positions are void.
func (g *Tree) Reset(v *engine.View) Position {
	g.setRoot(v)
	return g.begin()
}

func (g *Tree) setRoot(v *engine.View) {
	if !sameRules(&g.root, v) {
		g.fillKeys, g.suits = v.Keys(v.Fillers()), nil
		for c := range v.Cards().All() {
			g.key[c], g.childKey[c] = v.Key(c), v.ChildKey(c)
		}
	}
	g.root, g.exempt, g.views = *v, 0, g.views[:0]
	anySuit := v.Keys(engine.Aces).Len() == 1
	chained := anySuit && g.fillKeys == 0 && !v.RunMoves()
	if chained && (g.suits == nil || g.suits.bytes > keptSuitBytes) {
		g.suits = newSuitSets()
	}
	g.concrete = !chained && !v.RunMoves()
}

// ResetConcrete is [Tree.Reset] for a caller that needs every position's
// [Position.View]. That fixes at each choice which suit lies where, so the tree may not
// be complete where it otherwise would be.
func (g *Tree) ResetConcrete(v *engine.View) Position {
	g.setRoot(v)
	g.concrete = true
	return g.begin()
}

// begin returns the root's position, and keeps its tally for [Tree.Line].
func (g *Tree) begin() Position {
	p := g.At(&g.root)
	g.start = p.tally
	return p
}

// sameRules reports whether two views have the same cards, and build and fill alike.
func sameRules(a, b *engine.View) bool {
	return a.Cards() == b.Cards() && a.Keys(engine.Aces) == b.Keys(engine.Aces) &&
		a.RunMoves() == b.RunMoves() && a.Fillers() == b.Fillers()
}

// Root returns the view that the tree starts from, which also answers for the rules.
func (g *Tree) Root() *engine.View { return &g.root }

// Complete reports whether choices reach all that real play does. They do where runs
// move, and where single cards build on any suit and spaces stay empty. Elsewhere only
// the plain ways to carry a run through the spaces are tried.
func (g *Tree) Complete() bool { return g.root.RunMoves() || g.Freezes() && !g.concrete }

// Freezes reports whether choices say where cards freeze, which they do where single cards
// build on any suit and spaces stay empty. Only then does [Tree.Shortlist] leave any out.
func (g *Tree) Freezes() bool { return g.suits != nil }

// Bytes returns about how much memory the tree has grown by.
func (g *Tree) Bytes() int {
	if g.suits == nil {
		return 0
	}
	return g.suits.bytes
}

// At returns the position of v, which moves have reached from the root.
func (g *Tree) At(v *engine.View) Position {
	p := Position{tally: g.tallyOf(v)}
	if g.concrete {
		p.view = g.copyView(v)
	}
	return p
}

// Play sets next to the position that a choice of [Tree.Candidates] leads to from p. They may
// be the same. It reports false, and spoils next, if the tree is not complete and found
// no way to play the choice.
func (g *Tree) Play(next, p *Position, s Choice) bool {
	if *next = *p; !g.concrete {
		g.advance(&next.tally, s, nil)
		return true
	}
	next.view = g.copyView(p.view)
	return g.realize(mover{View: next.view}, &next.tally, s)
}

// Choices yields the candidates that can be played in p, each with the position that it leads
// to, which is valid until the next. The loop's body may not call Choices.
func (g *Tree) Choices(p *Position) iter.Seq2[Choice, *Position] {
	return func(yield func(Choice, *Position) bool) {
		g.choices = g.Candidates(g.choices[:0], p)
		if g.Shortlist > 0 {
			g.choices = g.shortlist(g.choices, p)
		}
		for _, s := range g.choices {
			if g.Play(&g.next, p, s) && !yield(s, &g.next) {
				return
			}
		}
	}
}

// Line appends to dst the moves that play choices from the root.
func (g *Tree) Line(dst []engine.Move, choices ...Choice) []engine.Move {
	g.real = g.root
	m, t := mover{&g.real, &dst}, g.start
	if !g.concrete {
		g.realize(m, &t, choices...)
		return dst
	}
	for _, s := range choices {
		g.realize(m, &t, s)
	}
	return dst
}

// realize plays choices in the mover's position and in t, which is its tally.
func (g *Tree) realize(m mover, t *tally, choices ...Choice) bool {
	if g.suits != nil {
		g.arrange(m, t, choices)
		*t = g.tallyOf(m.View)
		return true
	}
	m.gather()
	ok := true
	for _, s := range choices {
		g.advance(t, s, func(before *tally, s Choice) { ok = ok && m.play(before, s) })
	}
	return ok
}
