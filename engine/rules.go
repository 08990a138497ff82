package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// Limits on a game's rules, which let a position be a fixed-size value.
const (
	MaxDecks = 2
	MaxCards = MaxDecks * NumSuits * King
	MaxPiles = 16
	// MaxDealt is the most cards that a pile can start with.
	MaxDealt = 20
	// MaxHeight is the most cards that a pile can come to hold.
	MaxHeight  = MaxDealt + King - 1
	MaxRedeals = 9
)

const (
	rulesVersion = 1
	maxNameBytes = 100
)

// Build says which card one rank lower may be laid on a tableau card.
type Build string

// The ways to build down.
const (
	AlternateColours Build = "alternate-colours"
	AnySuit          Build = "any-suit"
	SameSuit         Build = "same-suit"
)

// Fill says what may be moved to an empty pile.
type Fill string

// The ways to fill an empty pile.
const (
	FillNone Fill = "none"
	FillKing Fill = "king" // a King, or a run led by one
	FillAny  Fill = "any"
)

// Rules describe a game, as a rules file does. In every game the tableau is face
// up, foundations go up in suit from Ace to King, and the cards that are not
// dealt to the piles make a stock that is drawn one card at a time.
type Rules struct {
	Version  int      `toml:"version" json:"version"`     // of this format; 0 means 1
	Name     string   `toml:"name" json:"name"`           // a label, with no effect on play
	Decks    int      `toml:"decks" json:"decks"`         // 1 or 2
	Suits    []string `toml:"suits" json:"suits"`         // by name; none means all four
	Piles    []int    `toml:"piles" json:"piles"`         // the cards dealt to each pile
	Build    Build    `toml:"build" json:"build"`         // what may be laid on a tableau card
	RunMoves bool     `toml:"run_moves" json:"run_moves"` // whether a run moves as one
	Fill     Fill     `toml:"fill" json:"fill"`           // what may move to an empty pile
	Redeals  int      `toml:"redeals" json:"redeals"`     // how often the waste may be turned over
}

func badRule(key, format string, args ...any) error {
	return userfile.InKey(key, fmt.Errorf(format, args...))
}

// canonical checks r and returns it in the one spelling that equal rules share.
func (r Rules) canonical() (Rules, error) {
	switch {
	case r.Version < 0 || r.Version > rulesVersion:
		return r, badRule("version", "this release reads version %d, not %d", rulesVersion, r.Version)
	case r.Name == "" || len(r.Name) > maxNameBytes || strings.ContainsFunc(r.Name, unicode.IsControl):
		return r, badRule("name", "must be one line of 1 to %d bytes", maxNameBytes)
	case r.Decks < 1 || r.Decks > MaxDecks:
		return r, badRule("decks", "must be 1 or %d, not %d", MaxDecks, r.Decks)
	case len(r.Piles) < 1 || len(r.Piles) > MaxPiles:
		return r, badRule("piles", "must list from 1 to %d piles, not %d", MaxPiles, len(r.Piles))
	case r.Redeals < 0 || r.Redeals > MaxRedeals:
		return r, badRule("redeals", "must be from 0 to %d, not %d", MaxRedeals, r.Redeals)
	}
	r.Version = rulesVersion
	r.Piles = slices.Clone(r.Piles)
	var badSuits, badBuild, badFill error
	r.Suits, badSuits = canonicalSuits(r.Suits)
	r.Build, badBuild = oneOf("build", r.Build, AlternateColours, AnySuit, SameSuit)
	r.Fill, badFill = oneOf("fill", r.Fill, FillNone, FillKing, FillAny)
	if err := cmp.Or(badSuits, badBuild, badFill); err != nil {
		return r, err
	}
	dealt := 0
	for i, n := range r.Piles {
		if n < 0 || n > MaxDealt {
			return r, badRule("piles", "pile %d must have from 0 to %d cards, not %d", i+1, MaxDealt, n)
		}
		dealt += n
	}
	if cards := r.Decks * len(r.Suits) * King; dealt > cards {
		return r, badRule("piles", "they take %d cards, but the pack has %d", dealt, cards)
	}
	return r, nil
}

func canonicalSuits(names []string) ([]string, error) {
	if len(names) == 0 {
		names = suitNames[:]
	}
	var suits []string
	for _, name := range names {
		suit, err := oneOf("suits", name, suitNames[:]...)
		if err != nil {
			return nil, err
		}
		if slices.Contains(suits, suit) {
			return nil, badRule("suits", "%s is listed twice", suit)
		}
		suits = append(suits, suit)
	}
	slices.Sort(suits)
	return suits, nil
}

var wordSpelling = strings.NewReplacer("_", "-", " ", "-", "color", "colour")

// oneOf returns the valid word that value spells.
func oneOf[T ~string](key string, value T, valid ...T) (T, error) {
	word, err := suggest.OneOf("value", wordSpelling.Replace(strings.ToLower(strings.TrimSpace(string(value)))), valid...)
	return word, userfile.InKey(key, err)
}
