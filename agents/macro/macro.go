// Package macro gives a search the macro moves of a position.
//
// Most legal moves only shift cards between equal parents, and can be taken back. A [Position]
// therefore stands for all the positions that such moves connect, and a [Choice] is one move that
// cannot be taken back, with the moves that prepare it and the safe cards that then go home. Every
// choice makes progress, so no line of choices repeats a position.
//
// The macro moves are a fact of the rules, so they are worked out below the environment, in
// [macro]. Each type's methods are described there.
package macro

import "github.com/patience/patience/internal/macro"

type (
	// A Tree is the positions that choices lead to from a root, as far as the draw of an unseen card.
	// A search needs only its Reset, Choices, and Line, which turns choices into legal moves.
	Tree = macro.Tree
	// A Position is a place in a Tree. A copy is a clone.
	Position = macro.Position
	// A Choice is a macro move. It sends a card home, moves one to a parent, draws or redeals.
	Choice = macro.Choice
	// A Fingerprint stands for a Position in a table of those that a search has seen.
	Fingerprint = macro.Fingerprint
)
