package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
)

// A Game is a checked set of rules. It never changes, so goroutines may share it.
type Game struct {
	rules Rules
	hash  string
	play  play
	pack  []Card
	dealt int
}

// play is the part of the rules that a position needs, in the form that move
// generation uses.
//
// Cards that fit on the same parents share a key, c&keyMask: the rank, with the
// colour or the suit where building depends on it. A card p is a parent of the
// cards whose key is ((p-1)^keyFlip)&keyMask.
type play struct {
	suits    CardSet // every card of the game
	fills    CardSet // the cards that may move to an empty pile
	keyMask  Card
	keyFlip  Card
	decks    uint8
	piles    uint8
	cards    uint8
	runMoves bool
}

// The bits of a card that its key keeps.
const (
	rankAlone     Card = 0x0f
	rankAndColour Card = 0x1f
	rankAndSuit   Card = 0x3f
)

// NewGame checks the rules and returns their game.
func NewGame(rules Rules) (*Game, error) {
	r, err := rules.canonical()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %v %v %s %t %s %d",
		r.Decks, r.Suits, r.Piles, r.Build, r.RunMoves, r.Fill, r.Redeals))
	g := &Game{rules: r, hash: hex.EncodeToString(sum[:8])}
	p := &g.play
	for suit, name := range suitNames {
		for rank := Ace; rank <= King && slices.Contains(r.Suits, name); rank++ {
			c := NewCard(rank, Suit(suit))
			p.suits |= c.Set()
			if r.Fill == FillAny || r.Fill == FillKing && rank == King {
				p.fills |= c.Set()
			}
			for range r.Decks {
				g.pack = append(g.pack, c)
			}
		}
	}
	switch r.Build {
	case AnySuit:
		p.keyMask = rankAlone
	case AlternateColours:
		p.keyMask, p.keyFlip = rankAndColour, rankAndColour&^rankAlone
	case SameSuit:
		p.keyMask = rankAndSuit
	}
	p.decks, p.piles, p.cards, p.runMoves = uint8(r.Decks), uint8(len(r.Piles)), uint8(len(g.pack)), r.RunMoves
	for _, n := range r.Piles {
		g.dealt += n
	}
	return g, nil
}

// Name returns the game's name.
func (g *Game) Name() string { return g.rules.Name }

// Rules returns a copy of the game's rules.
func (g *Game) Rules() Rules {
	r := g.rules
	r.Suits, r.Piles = slices.Clone(r.Suits), slices.Clone(r.Piles)
	return r
}

// Hash identifies the rules, whatever their name or spelling. Models and
// evaluation runs store it, so its values never change.
func (g *Game) Hash() string { return g.hash }

// NumCards returns the number of cards in the game.
func (g *Game) NumCards() int { return len(g.pack) }

// NumPiles returns the number of tableau piles.
func (g *Game) NumPiles() int { return len(g.rules.Piles) }

// Dealt returns the number of cards that a pile starts with.
func (g *Game) Dealt(pile int) int { return g.rules.Piles[pile] }

// StockSize returns the number of cards that the stock starts with.
func (g *Game) StockSize() int { return len(g.pack) - g.dealt }

// Pack appends the game's cards to dst in ascending order.
func (g *Game) Pack(dst []Card) []Card { return append(dst, g.pack...) }
