package engine

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Place is where cards lie: a tableau pile's index, or one of the constants.
type Place uint8

// The places outside the tableau.
const (
	Waste Place = MaxPiles + iota
	Foundation
	Stock
)

// IsPile reports whether p is a tableau pile.
func (p Place) IsPile() bool { return p < MaxPiles }

// String returns the place as moves name it: "t1" for pile 0, "w", "f" or "s".
func (p Place) String() string {
	switch p {
	case Waste:
		return "w"
	case Foundation:
		return "f"
	case Stock:
		return "s"
	}
	return "t" + strconv.Itoa(int(p)+1)
}

// A Move takes a number of cards from one place to another.
type Move uint16

// The moves that name no pile.
const (
	// NoMove is never legal.
	NoMove Move = 0
	// Draw turns the stock's next card onto the waste.
	Draw = 1<<10 | Move(Stock)<<5 | Move(Waste)
	// Redeal turns the waste over to make a new stock.
	Redeal = 1<<10 | Move(Waste)<<5 | Move(Stock)
)

// NewMove returns the move of the top count cards of from onto to.
func NewMove(from, to Place, count int) Move { return Move(count)<<10 | Move(from)<<5 | Move(to) }

// From returns the place that the cards leave.
func (m Move) From() Place { return Place(m >> 5 & 31) }

// To returns the place that the cards go to.
func (m Move) To() Place { return Place(m & 31) }

// Count returns the number of cards moved; it is 1 for [Draw] and [Redeal].
func (m Move) Count() int { return int(m >> 10) }

// String returns the move as game files write it: "draw", "redeal", "w-f",
// "w-t3", "t3-f", "t3-t5", or "t3-t5x4" for four cards.
func (m Move) String() string {
	switch m {
	case NoMove:
		return "none"
	case Draw:
		return "draw"
	case Redeal:
		return "redeal"
	}
	text := m.From().String() + "-" + m.To().String()
	if m.Count() != 1 {
		text += "x" + strconv.Itoa(m.Count())
	}
	return text
}

var (
	moveSpelling = strings.NewReplacer(" ", "", "\u00a0", "", "×", "x", "–", "-", "—", "-")
	movePattern  = regexp.MustCompile(`^(?:w|t(\d{1,3}))-(?:f|t(\d{1,3}))(?:x(\d{1,3}))?$`)
)

// ParseMove reads a move as [Move.String] writes it, in either letter case.
func ParseMove(text string) (Move, error) {
	t := moveSpelling.Replace(strings.ToLower(strings.TrimSpace(text)))
	switch t {
	case "draw":
		return Draw, nil
	case "redeal":
		return Redeal, nil
	}
	parts := movePattern.FindStringSubmatch(t)
	if parts == nil {
		return NoMove, fmt.Errorf("%.20q is not a move: write draw, redeal, w-f, w-t3, t3-f, t3-t5 or t3-t5x4", text)
	}
	places := [2]Place{Waste, Foundation}
	for i, digits := range parts[1:3] {
		if n, err := strconv.Atoi(digits); err == nil {
			if n < 1 || n > MaxPiles {
				return NoMove, fmt.Errorf("move %q: piles count from 1 to at most %d", t, MaxPiles)
			}
			places[i] = Place(n - 1)
		}
	}
	count := 1
	if n, err := strconv.Atoi(parts[3]); err == nil {
		if n < 1 || n > King {
			return NoMove, fmt.Errorf("move %q: a run has from 1 to %d cards", t, King)
		}
		count = n
	}
	return NewMove(places[0], places[1], count), nil
}

// MarshalText writes the move as [Move.String] does.
func (m Move) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads the move as [ParseMove] does.
func (m *Move) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMove(string(text))
	return err
}
