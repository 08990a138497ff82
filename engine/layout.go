package engine

import (
	"fmt"
	"slices"
	"strings"
)

// A Layout says where the cards lie before the first move.
type Layout struct {
	Tableau     [][]Card // each pile bottom card first
	Stock       []Card   // next card first; hidden from the player
	Waste       []Card   // bottom card first
	RedealsLeft int
}

// Start returns the position that l describes. It must hold exactly the game's
// cards, in piles of the sizes that the rules deal.
func (g *Game) Start(l Layout) (State, error) {
	if err := g.checkCards(l.Tableau, l.RedealsLeft, l.Stock, l.Waste); err != nil {
		return State{}, err
	}
	for i, pile := range l.Tableau {
		if len(pile) != g.Dealt(i) {
			return State{}, fmt.Errorf("pile %d has %d cards, but %s deals it %d", i+1, len(pile), g.Name(), g.Dealt(i))
		}
	}
	return g.lay(l), nil
}

// checkCards reports piles or redeals that are not the game's, or that the tableau and the
// other cards are not its pack.
func (g *Game) checkCards(tableau [][]Card, redeals int, others ...[]Card) error {
	if len(tableau) != g.NumPiles() {
		return fmt.Errorf("the tableau has %d piles, but %s has %d", len(tableau), g.Name(), g.NumPiles())
	}
	if redeals < 0 || redeals > g.rules.Redeals {
		return fmt.Errorf("redeals left must be from 0 to %d, not %d", g.rules.Redeals, redeals)
	}
	var count cardCount
	for _, pile := range tableau {
		count.add(pile)
	}
	for _, cards := range others {
		count.add(cards)
	}
	return count.check(&g.play)
}

// lay returns the position of a layout that has been checked, with empty foundations.
func (g *Game) lay(l Layout) State {
	s := State{View: View{play: g.play, redeals: uint8(l.RedealsLeft)}}
	s.needed = s.suits & Aces
	s.empty = 1<<s.piles - 1
	for i, pile := range l.Tableau {
		s.height[i] = uint8(copy(s.pile[i][:], pile))
		s.cut(Place(i), s.height[i])
	}
	s.wasteLen = uint8(copy(s.talon[:], l.Waste))
	s.hiddenLen = uint8(len(l.Stock))
	for i, c := range l.Stock {
		s.hide(len(l.Stock)-1-i, c)
	}
	return s
}

// Deal lays out a pack of the game's cards pile by pile, each from the bottom
// up, and makes the rest the stock. It allocates nothing.
func (g *Game) Deal(pack []Card) (State, error) {
	if len(pack) != g.NumCards() {
		return State{}, fmt.Errorf("the pack has %d cards, but %s has %d", len(pack), g.Name(), g.NumCards())
	}
	if !g.holdsEveryCard(pack) {
		var count cardCount
		count.add(pack)
		return State{}, count.check(&g.play)
	}
	var piles [MaxPiles][]Card
	for i, n := range g.rules.Piles {
		piles[i], pack = pack[:n], pack[n:]
	}
	return g.lay(Layout{Tableau: piles[:g.NumPiles()], Stock: pack, RedealsLeft: g.rules.Redeals}), nil
}

// holdsEveryCard reports whether pack has all copies of the game's cards. It is quicker than a [cardCount].
func (g *Game) holdsEveryCard(pack []Card) bool {
	var once, twice CardSet
	for _, c := range pack {
		set := CardSet(1) << c
		once, twice = once|set, twice|once&set
	}
	return Copies{once, twice}[g.play.decks-1] == g.play.suits
}

// Layout returns a copy of the cards that are not on the foundations, the
// stock's true order included. No list is nil.
func (s *State) Layout() Layout {
	l := Layout{Tableau: make([][]Card, s.NumPiles()), Waste: slices.Clone(s.Waste()), RedealsLeft: s.RedealsLeft()}
	for i := range l.Tableau {
		l.Tableau[i] = slices.Clone(s.Pile(i))
	}
	l.Stock = slices.Clone(s.order[:s.hiddenLen])
	slices.Reverse(l.Stock)
	l.Stock = append(l.Stock, s.KnownStock()...)
	return l
}

// A cardCount counts copies by card, invalid ones included.
type cardCount [256]int32

func (n *cardCount) add(cards []Card) {
	for _, c := range cards {
		n[c]++
	}
}

// check names every card of which there are too few or too many copies.
func (n *cardCount) check(p *play) error {
	var missing, extra []string
	for i, have := range n {
		c, want := Card(i), int32(0)
		if i < CardLimit && p.suits.Has(c) {
			want = int32(p.decks)
		}
		if have < want {
			missing = append(missing, c.String())
		} else if have > want {
			extra = append(extra, c.String())
		}
	}
	if missing == nil && extra == nil {
		return nil
	}
	var faults []string
	if missing != nil {
		faults = append(faults, "missing "+strings.Join(missing, " "))
	}
	if extra != nil {
		faults = append(faults, "extra "+strings.Join(extra, " "))
	}
	return fmt.Errorf("wrong cards: %s", strings.Join(faults, "; "))
}

// IsDeal reports whether s is a position of g before its first move, as [Game.Start] returns one.
func (g *Game) IsDeal(s *State) bool {
	start, err := g.Start(s.Layout())
	return err == nil && start == *s
}
