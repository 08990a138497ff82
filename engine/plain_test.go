package engine_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
)

// plainGame states the rules a second time, as plainly as they can be put: cards
// and moves are text, piles are lists, and every pile is tried against every
// other. It must share no logic with the engine, and must never be made clever.
type plainGame struct {
	rules       engine.Rules
	tableau     [][]string
	foundations [][]string // one for each Ace, begun in any order
	stock       []string   // next card first
	waste       []string
	redeals     int
	stockSeen   bool
}

func newPlainGame(rules engine.Rules, l engine.Layout) *plainGame {
	p := &plainGame{
		rules: rules, stock: names(l.Stock), waste: names(l.Waste), redeals: l.RedealsLeft,
		foundations: make([][]string, rules.Decks*len(rules.Suits)),
	}
	for _, pile := range l.Tableau {
		p.tableau = append(p.tableau, names(pile))
	}
	return p
}

func names(cards []engine.Card) []string {
	var list []string
	for _, c := range cards {
		list = append(list, c.String())
	}
	return list
}

func rank(card string) int    { return 1 + strings.IndexByte("A23456789TJQK", card[0]) }
func suit(card string) byte   { return card[1] }
func red(card string) bool    { return suit(card) == 'D' || suit(card) == 'H' }
func last(of []string) string { return of[len(of)-1] }

func (p *plainGame) builds(card, on string) bool {
	if rank(card) != rank(on)-1 {
		return false
	}
	switch p.rules.Build {
	case engine.AlternateColours:
		return red(card) != red(on)
	case engine.SameSuit:
		return suit(card) == suit(on)
	}
	return true
}

func (p *plainGame) isRun(cards []string) bool {
	for i := 1; i < len(cards); i++ {
		if !p.builds(cards[i], cards[i-1]) {
			return false
		}
	}
	return true
}

func (p *plainGame) pileTakes(pile, cards []string) bool {
	if len(cards) > 1 && !p.rules.RunMoves || !p.isRun(cards) {
		return false
	}
	if len(pile) == 0 {
		return p.rules.Fill == engine.FillAny || p.rules.Fill == engine.FillKing && cards[0][0] == 'K'
	}
	return p.builds(cards[0], last(pile))
}

func foundationTakes(foundation []string, card string) bool {
	if len(foundation) == 0 {
		return card[0] == 'A'
	}
	return suit(card) == suit(last(foundation)) && rank(card) == rank(last(foundation))+1
}

// moves returns each legal move's name, and a function that plays it.
func (p *plainGame) moves() map[string]func() {
	moves := map[string]func(){}
	carry := func(from, to *[]string, n int) func() {
		return func() {
			*to = append(*to, (*from)[len(*from)-n:]...)
			*from = (*from)[:len(*from)-n]
		}
	}
	playFrom := func(name string, from *[]string, most int) {
		for n := 1; n <= min(most, len(*from)); n++ {
			cards := (*from)[len(*from)-n:]
			for i := range p.foundations {
				if n == 1 && foundationTakes(p.foundations[i], cards[0]) {
					moves[name+"-f"] = carry(from, &p.foundations[i], 1)
				}
			}
			for i := range p.tableau {
				if to := &p.tableau[i]; to != from && p.pileTakes(*to, cards) {
					text := fmt.Sprintf("%s-t%d", name, i+1)
					if n > 1 {
						text += fmt.Sprintf("x%d", n)
					}
					moves[text] = carry(from, to, n)
				}
			}
		}
	}
	for i := range p.tableau {
		playFrom(fmt.Sprintf("t%d", i+1), &p.tableau[i], len(p.tableau[i]))
	}
	playFrom("w", &p.waste, 1)
	if len(p.stock) > 0 {
		moves["draw"] = func() { p.waste, p.stock = append(p.waste, p.stock[0]), p.stock[1:] }
	}
	if len(p.stock) == 0 && len(p.waste) > 0 && p.redeals > 0 {
		moves["redeal"] = func() { p.stock, p.waste, p.redeals, p.stockSeen = p.waste, nil, p.redeals-1, true }
	}
	return moves
}

func (p *plainGame) home() []string { return slices.Concat(p.foundations...) }

func (p *plainGame) away() []string {
	return slices.Concat(slices.Concat(p.tableau...), p.stock, p.waste)
}

func (p *plainGame) unseen() []string {
	if p.stockSeen {
		return nil
	}
	return p.stock
}
