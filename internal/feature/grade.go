// Package feature holds what the sparse and the grouped features work out alike. Stored models
// read its numbers, so none of them may change.
//
// A feature is a cell of a small table, a [Family], whose dimensions are grades: counts and costs
// made coarse. All of this runs for every card of every position that is valued. So it looks up
// and masks in place of branches, and takes an index modulo an array's length, a power of two,
// only to spare the check of its bounds.
package feature

import "github.com/patience/patience/internal/bit"

// Grades returns a table that gives, for each value, the number of the bounds that it reaches.
// Grades(1, 3) gives 0 for 0, 1 for 1 and 2, and 2 for the rest.
func Grades(bounds ...int) (table [256]uint8) {
	for value := range table {
		for _, b := range bounds {
			table[value] += uint8(bit.Of(value >= b))
		}
	}
	return table
}

// The grades that both sets use.
var (
	// WasteGrade is of a card's cost in the waste, and StockGrade of its depth in the stock.
	WasteGrade = Grades(2, 4, 6, 10, 16, 26, 44)
	StockGrade = Grades(1, 3, 7, 14, 24)
	// UrgencyGrade is of a card's distance.
	UrgencyGrade = Grades(1, 2, 3, 5, 8)
	// LeftGrade is of the number of cards that a forecast leaves where they are.
	LeftGrade = Grades(1, 2, 4, 7, 12)
)

// Clip returns n as an index of a dimension of the given size, whose last stands for all beyond.
func Clip(n, size int) int { return min(n, size-1) }

// The phases of a game.
const (
	FirstPass  = iota // a redeal is left
	BlindPass         // the stock is hidden
	KnownPass         // the stock is known
	StockEmpty        // or there never was one
	Phases
)

// Phase returns the phase of a game with so many redeals left, and hidden and known cards in its stock.
func Phase(redeals, hidden, known int) int {
	switch {
	case redeals > 0:
		return FirstPass
	case hidden > 0:
		return BlindPass
	case known > 0:
		return KnownPass
	}
	return StockEmpty
}
