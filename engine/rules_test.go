package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
)

// arrange returns a position under a built-in game's rules of play, with the given
// piles ("KS QH | | 4D" has three). The other cards are the stock, led by next; or
// with waste, which names its top cards, they are the waste.
func arrange(name, piles, next, waste string) engine.State {
	g := must(engine.Load(name))
	rules, rest := g.Rules(), g.Pack(nil)
	take := func(text string) []engine.Card {
		taken := cards(text)
		for _, c := range taken {
			i := slices.Index(rest, c)
			rest = slices.Delete(rest, i, i+1)
		}
		return taken
	}
	l := engine.Layout{Stock: take(next), Waste: take(waste), RedealsLeft: rules.Redeals}
	rules.Piles = nil
	for pile := range strings.SplitSeq(piles, "|") {
		l.Tableau = append(l.Tableau, take(pile))
		rules.Piles = append(rules.Piles, len(cards(pile)))
	}
	if waste == "" {
		l.Stock = append(l.Stock, rest...)
	} else {
		l.Waste = append(rest, l.Waste...)
	}
	return must(must(engine.NewGame(rules)).Start(l))
}

func play(t *testing.T, s *engine.State, moves string) {
	t.Helper()
	for move := range strings.FieldsSeq(moves) {
		if err := s.Apply(must(engine.ParseMove(move))); err != nil {
			t.Fatalf("%v in\n%v", err, s)
		}
	}
}

func TestRulesOfPlay(t *testing.T) {
	anySuit := []string{steps, stock, mini}
	singles := []string{steps, stock, mini, classic}
	all := engine.Games()
	only := func(name string) []string { return []string{name} }
	for _, c := range []struct {
		rule               string
		games              []string
		piles, next, waste string
		played, legal      string
	}{
		{rule: "builds down in alternating colours", games: only(thieves),
			piles: "9H | TS | TC | TD | TH", legal: "draw t1-t2 t1-t3"},
		{rule: "builds down in any suit", games: anySuit,
			piles: "9H | TC | TD | TH", legal: "draw t1-t2 t1-t3 t1-t4"},
		{rule: "builds down in the same suit", games: only(classic),
			piles: "9H | TS | TC | TD | TH", legal: "draw t1-t5"},
		{rule: "builds by one rank", games: all,
			piles: "9H | JH | JC | 9C", legal: "draw"},
		{rule: "ranks do not wrap", games: all,
			piles: "KH | AH | AC", legal: "draw t2-f t3-f"},
		{rule: "a run moves whole, or its top part", games: only(thieves),
			piles: "9H 8S 7D | TC | 9D | 8C", legal: "draw t1-t2x3 t1-t3x2 t1-t4 t3-t2 t4-t3"},
		{rule: "cards out of sequence do not move as one", games: only(thieves),
			piles: "9H 8D | TC", legal: "draw"},
		{rule: "a supermove adds nothing", games: only(thieves),
			piles: "9H 8S | TC | | |", legal: "draw t1-t2x2"},
		{rule: "cards move singly", games: singles,
			piles: "9H 8H | TH", legal: "draw"},
		{rule: "a supermove is forbidden", games: only(classic),
			piles: "9H 8H | TH |", legal: "draw t1-t3 t2-t3"},
		{rule: "an empty pile takes a King, or a run led by one", games: only(thieves),
			piles: "| 2C KH | 3C KS QD | 5C", legal: "draw t2-t1 t3-t1x2"},
		{rule: "an empty pile stays empty", games: anySuit,
			piles: "| KH | 5C", next: "KC", played: "draw", legal: "draw"},
		{rule: "an empty pile takes any card", games: only(classic),
			piles: "| 2C KH | 3C 5D", next: "9S", played: "draw", legal: "draw t2-t1 t3-t1 w-t1"},
		{rule: "every empty destination is listed", games: only(thieves),
			piles: "2C KH | |", legal: "draw t1-t2 t1-t3"},
		{rule: "a foundation starts with an Ace", games: all,
			piles: "5C AH | 4D | KD", legal: "draw t1-f"},
		{rule: "foundations go up in suit", games: all,
			piles: "9C AH | 2H | 2D | 5H", played: "t1-f", legal: "draw t2-f"},
		{rule: "two decks have two foundations a suit", games: []string{thieves, steps, stock, classic},
			piles: "9C 2H AH | 9D 2H AH", played: "t1-f t1-f t2-f", legal: "draw t2-f"},
		{rule: "one foundation takes one copy", games: []string{thieves, steps, stock, classic},
			piles: "9C 2H AH | 2H", played: "t1-f t1-f", legal: "draw"},
		{rule: "a run does not go to a foundation", games: only(thieves),
			piles: "9C AH | 2H AS", played: "t1-f", legal: "draw t2-f"},
		{rule: "no card comes back from a foundation", games: all,
			piles: "9C AH | 2C | 2H", played: "t1-f", legal: "draw t3-f"},
		{rule: "drawing is allowed whenever the stock has a card", games: all,
			piles: "5C AH", legal: "draw t1-f"},
		{rule: "only the waste's top card plays", games: only(thieves),
			piles: "2S | 9S", next: "8H AD", played: "draw draw", legal: "draw w-f w-t1"},
		{rule: "playing from the waste uncovers the card below", games: only(thieves),
			piles: "2S | 9S", next: "8H AD", played: "draw draw w-f", legal: "draw w-t2"},
		{rule: "a redeal needs an empty stock", games: only(thieves),
			piles: "2S", next: "9H", waste: "9D", legal: "draw"},
		{rule: "a redeal is its own move", games: only(thieves),
			piles: "2S", next: "9H", waste: "9D", played: "draw", legal: "redeal"},
		{rule: "the game is lost when no move is legal", games: singles,
			piles: "2C", next: "9H", waste: "9D", played: "draw", legal: ""},
	} {
		t.Run(c.rule, func(t *testing.T) {
			for _, name := range c.games {
				s := arrange(name, c.piles, c.next, c.waste)
				play(t, &s, c.played)
				if got := strings.Join(texts(s.Moves(nil)), " "); got != c.legal || s.CanMove() != (got != "") || s.Won() {
					t.Errorf("%s: got %q, want %q in\n%v", name, got, c.legal, s)
				}
			}
		})
	}
}

func TestEachGamesDeal(t *testing.T) {
	thirteen := func(n int) []int { return slices.Repeat([]int{n}, 13) }
	for name, want := range map[string]struct {
		cards          int
		piles          []int
		stock, redeals int
		hash           string // stored in models and runs, so it never changes
	}{
		thieves: {104, []int{1, 3, 5, 7, 9, 10, 8, 6, 4, 2}, 49, 1, "9d8531023b3ba061"},
		steps:   {104, thirteen(8), 0, 0, "42065d20eaf060b6"},
		stock:   {104, thirteen(3), 65, 0, "8dd518785df491c4"},
		mini:    {39, thirteen(3), 0, 0, "c92ce54e0849a281"},
		classic: {104, thirteen(3), 65, 0, "cdbac1507cbcfe5d"},
	} {
		g := must(engine.Load(name))
		s := shuffle(g, 0)
		var piles []int
		for i := range s.NumPiles() {
			piles = append(piles, len(s.Pile(i)))
		}
		if g.Name() != name || g.Hash() != want.hash || s.NumCards() != want.cards || !slices.Equal(piles, want.piles) ||
			s.Hidden() != want.stock || s.RedealsLeft() != want.redeals || len(s.Waste()) != 0 || s.Home() != 0 {
			t.Errorf("%s: rules %s deal\n%v", name, g.Hash(), s)
		}
		if spades := s.Cards().Has(cards("AS")[0]); spades == (name == mini) {
			t.Errorf("%s has spades: %t", name, spades)
		}
	}
}

func TestRedealKeepsTheOrderTurnsNoCardAndComesOnce(t *testing.T) {
	s := shuffle(must(engine.Load(thieves)), 0)
	order := s.Layout().Stock
	pass := strings.Repeat("draw ", len(order))
	play(t, &s, pass+"redeal")
	if !slices.Equal(s.KnownStock(), order) || len(s.Waste()) != 0 {
		t.Errorf("after the redeal:\n%vwant the stock %v", s, order)
	}
	play(t, &s, pass)
	if !slices.Equal(s.Waste(), order) || s.Legal(engine.Redeal) || s.Legal(engine.Draw) {
		t.Errorf("after the second pass, with moves %v:\n%v", s.Moves(nil), s)
	}
}

// oneSuit returns a game of 13 cards: a pile from King to Two, and an Ace to draw.
func oneSuit() engine.State {
	g := must(engine.NewGame(engine.Rules{
		Name: "one suit", Decks: 1, Suits: []string{"clubs"}, Piles: []int{12},
		Build: engine.AnySuit, Fill: engine.FillAny, Redeals: 1,
	}))
	return must(g.Deal(cards("KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C AC")))
}

func TestRedealNeedsAWaste(t *testing.T) {
	s := oneSuit()
	play(t, &s, "draw w-f")
	if s.Legal(engine.Redeal) {
		t.Error("an empty waste can be redealt")
	}
}

func TestWonWhenEveryCardIsHome(t *testing.T) {
	s := oneSuit()
	play(t, &s, "draw w-f"+strings.Repeat(" t1-f", 11))
	if s.Won() {
		t.Error("won with a King left")
	}
	play(t, &s, "t1-f")
	if !s.Won() || s.CanMove() {
		t.Errorf("not over:\n%v", s)
	}
}

func TestIllegalMoveChangesNothing(t *testing.T) {
	s := arrange(thieves, "9H 8S | TD", "", "")
	before := s
	for _, m := range []engine.Move{engine.NoMove, engine.Redeal, engine.NewMove(0, 1, 2), engine.NewMove(0, 0, 1), 0xffff} {
		if err := s.Apply(m); !errors.Is(err, engine.ErrIllegalMove) || s != before {
			t.Errorf("%v: got %v and\n%v", m, err, s)
		}
	}
}

func TestTallestPileFits(t *testing.T) {
	run := "QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C AC"
	s := arrange(steps, "AD AD 2D 2D 3D 3D 4D 4D 5D 5D 6D 6D 7D 7D 8D 8D 9D 9D TD KC", run, "")
	play(t, &s, strings.Repeat("draw w-t1 ", 12))
	if err := s.Check(); err != nil || len(s.Pile(0)) != engine.MaxHeight || s.Run(0) != engine.King {
		t.Errorf("%v in\n%v", err, s)
	}
}

func TestMostMovesFit(t *testing.T) {
	rules := must(engine.Load(classic)).Rules()
	rules.RunMoves, rules.Piles = true, slices.Concat(slices.Repeat([]int{engine.King}, 8), make([]int, 8))
	var pack []engine.Card
	for i := range engine.MaxCards {
		pack = append(pack, engine.NewCard(engine.King-i%engine.King, engine.Suit(i/engine.King%engine.NumSuits)))
	}
	s := must(must(engine.NewGame(rules)).Deal(pack))
	// Each card leads a run to each empty pile, and each Ace goes home.
	if n := len(s.Moves(nil)); n != 104*8+8 || n > engine.MaxMoves {
		t.Errorf("%d moves", n)
	}
}
