package macro

import (
	"github.com/patience/patience/engine"
)

// A Path is a game that is played one choice at a time. Where choices freeze cards, it puts off
// turning them into moves, and so keeps open which suit lies where. It is for one goroutine.
type Path struct {
	// Shortlist is as in a [Tree].
	Shortlist int

	tree    Tree
	at      Position
	choices []Choice // since the root
	// asDealt is set while the root is shown as it was given, and not as [Tree.Show] has it.
	asDealt bool
	shown   engine.View
	offers  []Offer
}

// Begin starts the path at a real position.
func (p *Path) Begin(v *engine.View) { p.reset(v, true) }

// Resume goes on from the real position that the moves of [Path.Settle] have led to.
func (p *Path) Resume(v *engine.View) { p.reset(v, false) }

func (p *Path) reset(v *engine.View, asDealt bool) {
	p.tree.shares = true
	p.at, p.choices, p.asDealt = p.tree.ResetShown(v), p.choices[:0], asDealt || !p.tree.Freezes()
	p.look()
}

func (p *Path) look() {
	if !p.asDealt {
		p.tree.Show(&p.shown, &p.at)
	}
	p.offers = p.tree.offers(p.offers, &p.at, p.View(), p.Shortlist)
}

// CopyFrom makes p an independent copy of another path.
func (p *Path) CopyFrom(other *Path) {
	p.tree.adopt(&other.tree)
	p.Shortlist, p.at, p.asDealt, p.shown = other.Shortlist, other.at, other.asDealt, other.shown
	p.choices, p.offers = append(p.choices[:0], other.choices...), append(p.offers[:0], other.offers...)
	if p.at.view != nil {
		p.at.view = &p.tree.root
	}
}

// At returns the present position and its tree, which are not to be changed.
func (p *Path) At() (*Tree, *Position) { return &p.tree, &p.at }

// View returns the real position that stands for the present one. It is not to be changed.
func (p *Path) View() *engine.View {
	if p.asDealt {
		return &p.tree.root
	}
	return &p.shown
}

// Offers returns the choices that may be played next, in the order of their actions.
func (p *Path) Offers() []Offer { return p.offers }

// After returns the position that an offer's choice would lead to, and its tree, until the next call.
func (p *Path) After(choice Choice) (*Tree, *Position) {
	p.tree.playIn(&p.tree.real, &p.tree.next, &p.at, choice)
	return &p.tree, &p.tree.next
}

// Undecided reports whether [Path.Settle] would give up other arrangements of the suits.
func (p *Path) Undecided() bool { return p.tree.Undecided(&p.at) }

// Play plays an offer's choice, and reports whether the path may go on as it is. If not, the caller
// must play the moves of [Path.Settle], and then call [Path.Resume].
func (p *Path) Play(choice Choice) (open bool) {
	if p.choices = append(p.choices, choice); !p.tree.Freezes() {
		return false
	}
	if p.tree.Play(&p.at, &p.at, choice); p.at.Blind() {
		return false
	}
	p.asDealt = false
	p.look()
	return true
}

// Settle appends the moves that play the choices from the real position where the path last began or resumed.
func (p *Path) Settle(dst []engine.Move) []engine.Move { return p.tree.Line(dst, p.choices...) }

// Moves is like [Path.Settle], but its moves end exactly at [Path.View]. It changes nothing, so
// goroutines may call it at once.
func (p *Path) Moves(dst []engine.Move) []engine.Move {
	if p.asDealt {
		return dst
	}
	var tree Tree
	tree.adopt(&p.tree)
	return tree.shownLine(dst, p.choices)
}

// Root returns the real position where the path last began or resumed.
func (p *Path) Root() *engine.View { return &p.tree.root }
