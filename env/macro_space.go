package env

import (
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// A MacroKind says what a macro action does at its place.
type MacroKind = macro.Kind

// The kinds of macro action. A pile's head is the deepest card of its top run, and the waste's is its top card.
const (
	// MacroBuild moves the head to a parent or a space.
	MacroBuild = macro.Build
	// MacroHome sends the head home.
	MacroHome = macro.Home
	// MacroRunHome sends home another card of the run.
	MacroRunHome = macro.LooseHome
)

// Space returns a game's actions of this kind.
//
// A macro action is one move that cannot be taken back, with the moves that prepare it and the safe cards
// that then go home. After [ActionConcede], each place (the piles, then the waste) has a number of ways of each
// [MacroKind]: 32 where cards freeze, and else 8. Most moves have only the first way. The others are for the other piles that
// the move can freeze cards on, those that bury least first; for other cards of the run; and for another parent, where that matters.
func (a Actions) Space(game *engine.Game) ActionSpace {
	if a == ActionsMacro {
		return ActionSpace{side: game.NumPiles() + 1, ways: macro.Ways(game.Rules())}
	}
	return NewActionSpace(game)
}

// Macro returns the place, the kind and the way of a macro action above [ActionConcede].
func (s ActionSpace) Macro(action int) (from engine.Place, kind MacroKind, way int) {
	place, kind, way := macro.SplitAction(action, s.ways)
	if place == s.side-1 {
		return engine.Waste, kind, way
	}
	return engine.Place(place), kind, way
}

func (s ActionSpace) macroName(action int) string {
	from, kind, way := s.Macro(action)
	name := fmt.Sprint(from, " ", [macro.Kinds]string{"build", "home", "run-home"}[kind])
	if way > 0 {
		name += fmt.Sprint(" ", way+1)
	}
	return name
}
