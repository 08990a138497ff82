package engine

import (
	"fmt"
	"strings"
)

// A Suit is one of the four suits. Black suits are even and red ones odd.
type Suit uint8

// The suits.
const (
	Clubs Suit = iota
	Diamonds
	Spades
	Hearts
)

// The lowest and highest ranks, and the number of suits.
const (
	Ace      = 1
	King     = 13
	NumSuits = 4
)

const (
	rankLetters = "A23456789TJQK"
	suitLetters = "CDSH"
)

var suitNames = [NumSuits]string{"clubs", "diamonds", "spades", "hearts"}

// String returns the suit's name, such as "clubs".
func (s Suit) String() string { return suitNames[s%NumSuits] }

// Red reports whether the suit is diamonds or hearts.
func (s Suit) Red() bool { return s&1 == 1 }

// A Card is a suit and a rank; the two copies in a double deck are equal. Its
// value is 16×suit + rank, so c+1 is the next card of the suit and every card
// is below [CardLimit].
type Card uint8

const (
	// NoCard stands for the top of an empty pile.
	NoCard Card = 0
	// FaceDown stands for a card that is drawn but not yet turned; see [View.Do].
	FaceDown Card = 15
	// CardLimit is the length of an array indexed by Card.
	CardLimit = 64
)

// NewCard returns the card of the given rank, from [Ace] to [King], and suit.
func NewCard(rank int, suit Suit) Card { return Card(suit)<<4 | Card(rank) }

// Rank returns the card's rank, from [Ace] to [King].
func (c Card) Rank() int { return int(c & 15) }

// Suit returns the card's suit.
func (c Card) Suit() Suit { return Suit(c >> 4 & 3) }

func (c Card) valid() bool { return c < CardLimit && c.Rank() >= Ace && c.Rank() <= King }

// String returns the rank and the suit's initial, as in "AS" and "TD".
func (c Card) String() string {
	switch {
	case c == NoCard:
		return "--"
	case !c.valid():
		return "??"
	}
	return string([]byte{rankLetters[c.Rank()-1], suitLetters[c.Suit()]})
}

// cardSpelling maps other ways to write a card to ours. U+FE0E and U+FE0F
// follow a suit symbol that was typed as an emoji.
var cardSpelling = strings.NewReplacer("10", "T", " ", "", "\u00a0", "", "\ufe0e", "", "\ufe0f", "",
	"♣", "C", "♧", "C", "♦", "D", "♢", "D", "♠", "S", "♤", "S", "♥", "H", "♡", "H",
	"CLUBS", "C", "CLUB", "C", "DIAMONDS", "D", "DIAMOND", "D", "SPADES", "S", "SPADE", "S", "HEARTS", "H", "HEART", "H",
	"OF", "", "ACE", "A", "TWO", "2", "THREE", "3", "FOUR", "4", "FIVE", "5", "SIX", "6", "SEVEN", "7", "EIGHT", "8",
	"NINE", "9", "TEN", "T", "JACK", "J", "QUEEN", "Q", "KING", "K")

// ParseCard reads a card written as "TD", "10d", "t♦", "D10", "ten of diamonds" or the like.
func ParseCard(text string) (Card, error) {
	if t := cardSpelling.Replace(strings.ToUpper(strings.TrimSpace(text))); len(t) == 2 {
		rank, suit := strings.IndexAny(rankLetters, t), strings.IndexAny(suitLetters, t)
		if rank >= 0 && suit >= 0 {
			return NewCard(rank+1, Suit(suit)), nil
		}
	}
	return NoCard, fmt.Errorf("%.20q is not a card: write a rank (A, 2-9, T, J, Q, K) and a suit (C, D, H, S)", text)
}

// MarshalText writes the card as [Card.String] does.
func (c Card) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the card as [ParseCard] does.
func (c *Card) UnmarshalText(text []byte) (err error) {
	*c, err = ParseCard(string(text))
	return err
}
