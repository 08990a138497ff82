package engine

import (
	"fmt"
	"slices"
)

// A Position is a [View] as plain data: all that the player knows. No list is nil.
type Position struct {
	// Tableau and Waste list their cards from the bottom up.
	Tableau [][]Card `json:"tableau"`
	Waste   []Card   `json:"waste"`
	// Stock is the stock, next card first, if the player knows its order. If not, its cards
	// are in Unseen, in ascending order.
	Stock  []Card `json:"stock"`
	Unseen []Card `json:"unseen"`
	// Foundations has a pile, from the Ace up, for each deck's part of each of the game's suits.
	// Of a suit's two, the higher comes first.
	Foundations [][]Card `json:"foundations"`
	RedealsLeft int      `json:"redeals_left"`
}

// Position returns a copy of what the view holds.
func (v *View) Position() Position {
	own := func(cards []Card) []Card { return append([]Card{}, cards...) }
	p := Position{Waste: own(v.Waste()), Stock: own(v.KnownStock()), Unseen: own(nil), RedealsLeft: v.RedealsLeft()}
	for i := range v.NumPiles() {
		p.Tableau = append(p.Tableau, own(v.Pile(i)))
	}
	for _, copies := range v.unseen {
		p.Unseen = slices.AppendSeq(p.Unseen, copies.All())
	}
	slices.Sort(p.Unseen)
	for ace := range (v.suits & Aces).All() {
		for _, height := range v.foundation[ace.Suit()][:v.decks] {
			p.Foundations = append(p.Foundations, slices.AppendSeq(own(nil), ace.Suit().UpTo(int(height)).All()))
		}
	}
	return p
}

// View returns the view that p describes, or the reason why no game could come to it. It does
// not prove that one does.
func (g *Game) View(p Position) (View, error) {
	s, err := g.State(p)
	return s.View, err
}

// State is like [Game.View], and takes the order of p.Unseen for that of the hidden stock, next card first.
func (g *Game) State(p Position) (State, error) {
	if err := g.checkPosition(&p); err != nil {
		return State{}, err
	}
	s := g.lay(Layout{Tableau: p.Tableau, Waste: p.Waste, Stock: slices.Concat(p.Stock, p.Unseen), RedealsLeft: p.RedealsLeft})
	if len(p.Stock) > 0 {
		s.Reveal()
	}
	for i, pile := range p.Tableau {
		if buried := len(pile) - s.Run(i); buried >= max(g.Dealt(i), 1) {
			return State{}, fmt.Errorf("pile %d has %v on %v, where it can be neither built nor dealt: %s deals that pile %d",
				i+1, pile[buried], pile[buried-1], g.Name(), g.Dealt(i))
		}
	}
	for _, pile := range p.Foundations {
		for _, c := range pile {
			s.putHome(c)
		}
	}
	return s, nil
}

func (g *Game) checkPosition(p *Position) error {
	if err := g.checkCards(p.Tableau, p.RedealsLeft, p.Waste, p.Stock, p.Unseen, slices.Concat(p.Foundations...)); err != nil {
		return err
	}
	switch talon := len(p.Waste) + len(p.Stock) + len(p.Unseen); {
	case len(p.Stock) > 0 && len(p.Unseen) > 0:
		return fmt.Errorf("the stock is known or unseen as a whole, but %v is known and %v is unseen", p.Stock[0], p.Unseen[0])
	case talon > g.StockSize():
		return fmt.Errorf("the stock and the waste have %d cards, but %s deals them %d", talon, g.Name(), g.StockSize())
	}
	for i, pile := range p.Tableau {
		if len(pile) > MaxHeight {
			return fmt.Errorf("pile %d has %d cards, and none can have more than %d", i+1, len(pile), MaxHeight)
		}
	}
	for i, pile := range p.Foundations {
		for at, c := range pile {
			if c != NewCard(Ace+at, pile[0].Suit()) {
				return fmt.Errorf("foundation %d has %v as card %d, but must be one suit from the Ace up", i+1, c, at+1)
			}
		}
	}
	return nil
}
