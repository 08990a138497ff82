package env

import (
	"github.com/patience/patience/env/internal/dense"
	"github.com/patience/patience/internal/macro"
)

// A macroPlay is an episode of macro actions. The environment's log then has the moves up to the
// root of the path, and its view is what the path shows.
type macroPlay struct {
	path    macro.Path
	actions []int // of each step
}

func (e *Env) beginMacro() {
	e.macro.actions = e.macro.actions[:0]
	e.macro.path.Begin(e.View())
	e.offerMacros()
}

func (e *Env) offerMacros() {
	clear(e.offered)
	for _, o := range e.macro.path.Offers() {
		e.offered.add(o.Action)
	}
	e.stuck = e.offered.empty()
}

// playMacro notes an action, and plays it if it is offered.
func (e *Env) playMacro(action int) {
	path := &e.macro.path
	e.macro.actions = append(e.macro.actions, action)
	for _, o := range path.Offers() {
		if o.Action != action {
			continue
		}
		if !path.Play(o.Choice) {
			settled := len(e.log)
			e.log, e.state.View = path.Settle(e.log), *path.Root()
			for _, m := range e.log[settled:] {
				e.state.Do(m)
			}
			path.Resume(e.View())
		}
		e.state.View, e.changes = *path.View(), dense.Changes{}
		e.offerMacros()
		return
	}
}

// ObserveRivals makes dst the observations of the positions that the mask's macro actions lead to, in their
// order. After the draw of an unseen card, that is the position before the card is turned.
func (e *Env) ObserveRivals(dst *Observations) {
	if e.macro == nil || !e.playing() {
		dst.Resize(0)
		return
	}
	offers := e.macro.path.Offers()
	dst.Resize(len(offers))
	for i, o := range offers {
		tree, p := e.macro.path.After(o.Choice)
		dst.WritePosition(i, tree, p)
	}
}

// Undecided reports whether macro actions have left open which suits are frozen where. The view
// then shows one of the arrangements, and a later action may take another.
func (e *Env) Undecided() bool { return e.macro != nil && e.started && e.macro.path.Undecided() }
