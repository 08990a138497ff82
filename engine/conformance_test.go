package engine_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
)

func TestAgreesWithPlainRules(t *testing.T) {
	for _, name := range engine.Games() {
		t.Run(name, func(t *testing.T) {
			g, rng, met := must(engine.Load(name)), newRand(1), map[string]bool{}
			// Agreement means little until play has reached every kind of event. Where
			// runs move, a lost game nearly always has a move left to repeat.
			r := g.Rules()
			owed := map[string]bool{
				"win": true, "loss": !r.RunMoves, "empty pile": true,
				"redeal": r.Redeals > 0, "run move": r.RunMoves, "fill": r.Fill != engine.FillNone,
			}
			for games := 0; games < 12 || len(owed) > 0; games++ {
				if games == 500 {
					t.Fatalf("play never met %v", owed)
				}
				playBoth(t, g, rng, met)
				maps.DeleteFunc(owed, func(event string, possible bool) bool { return !possible || met[event] })
			}
		})
	}
}

func TestAgreesWithPlainRulesOfAnyGame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		playBoth(t, anyGame.Draw(t, "game"), newRand(rapid.Uint64().Draw(t, "seed")), map[string]bool{})
	})
}

// playBoth plays one random game on the engine and on the plain rules, compares
// them at every step, and notes the events met.
func playBoth(t failer, g *engine.Game, rng *rand.Rand, met map[string]bool) {
	s, lean := looseDeal(g, rng), []float64{0.1, 1}[rng.IntN(2)]
	p := newPlainGame(g.Rules(), s.Layout())
	for step := range 400 {
		plain, moves := p.moves(), s.Moves(nil)
		if got, want := texts(moves), slices.Sorted(maps.Keys(plain)); !slices.Equal(got, want) {
			t.Fatalf("moves %v, want %v in\n%v", got, want, s)
		}
		compareCards(t, &s, p)
		if step%16 == 0 {
			compareQueries(t, &s, p)
		}
		if s.CanMove() != (len(moves) > 0) {
			t.Fatalf("CanMove is %t with moves %v", s.CanMove(), moves)
		}
		if len(moves) == 0 {
			met[map[bool]string{true: "win", false: "loss"}[s.Won()]] = true
			return
		}

		m := pickLeaning(moves, lean, rng)
		for event, now := range map[string]bool{
			"empty pile": s.EmptyPiles() != 0, "redeal": m == engine.Redeal, "run move": m.Count() > 1,
			"fill": m.To().IsPile() && s.Top(int(m.To())) == engine.NoCard,
		} {
			met[event] = met[event] || now
		}
		before := s
		if err := errors.Join(s.Apply(m), s.Check()); err != nil {
			t.Fatalf("%v: %v in\n%v", m, err, before)
		}
		plain[m.String()]()

		back, undone := engine.NewMove(m.To(), m.From(), m.Count()), s
		if want := m.From().IsPile() && undone.Apply(back) == nil && undone == before; before.Reversible(m) != want {
			t.Fatalf("%v is reversible: %t, want %t in\n%v", m, !want, want, before)
		}
	}
}

func compareCards(t failer, s *engine.State, p *plainGame) {
	t.Helper()
	l := s.Layout()
	same := func(a []engine.Card, b []string) bool { return slices.Equal(names(a), b) }
	if !slices.EqualFunc(l.Tableau, p.tableau, same) || !same(l.Stock, p.stock) || !same(l.Waste, p.waste) ||
		l.RedealsLeft != p.redeals || s.Home() != len(p.home()) || s.Won() != (len(p.away()) == 0) ||
		s.StockLen() != len(p.stock) || s.Hidden() != len(p.unseen()) {
		t.Fatalf("the engine has\n%vand the plain rules %+v", s, *p)
	}
}

// compareQueries checks the answers that features and masks are built from.
func compareQueries(t failer, s *engine.State, p *plainGame) {
	t.Helper()
	expect := func(query string, of any, got, want any) {
		if got != want {
			t.Fatalf("%s of %v is %v, want %v in\n%v", query, of, got, want, s)
		}
	}
	unseen, away, home := strings.Join(p.unseen(), " "), p.away(), p.home()
	for c := range s.Cards().All() {
		name := c.String()
		expect("Unseen", c, s.Unseen(c), strings.Count(unseen, name))
		expect("UnseenCards", c, s.UnseenCards().Has(c), strings.Contains(unseen, name))
		expect("Remaining", c, s.Remaining().Has(c), slices.Contains(away, name))
		// An empty foundation takes an Ace only while a copy of it is still away.
		needed := slices.ContainsFunc(p.foundations, func(f []string) bool { return foundationTakes(f, name) })
		expect("Needed", c, s.Needed().Has(c), needed && slices.Contains(away, name))
		high, _ := s.Foundations(c.Suit())
		expect("Foundations", c, c.Rank() <= high, slices.Contains(home, name))
		for i, pile := range p.tableau {
			expect("Targets", c, s.Targets(c)>>i&1 == 1, p.pileTakes(pile, []string{name}))
		}
	}
	for i, pile := range p.tableau {
		run := len(pile)
		for !p.isRun(pile[len(pile)-run:]) {
			run--
		}
		expect("Run", i, s.Run(i), run)
		expect("EmptyPiles", i, s.EmptyPiles()>>i&1 == 1, len(pile) == 0)
	}
}

func TestParentsAndChildrenOfEveryCard(t *testing.T) {
	for _, name := range engine.Games() {
		g := must(engine.Load(name))
		s, p := shuffle(g, 0), plainGame{rules: g.Rules()}
		for child := range s.Cards().All() {
			for parent := range s.Cards().All() {
				want := p.builds(child.String(), parent.String())
				if s.Fits(child, parent) != want || s.Parents(child.Set()).Has(parent) != want || s.Children(parent.Set()).Has(child) != want {
					t.Errorf("%s: %v on %v should be %t", name, child, parent, want)
				}
			}
		}
	}
}

// Every 16-bit value is tried, so no index can overflow unseen.
func TestLegalIsExactlyTheListedMoves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := newRand(rapid.Uint64().Draw(t, "seed"))
		s := looseDeal(anyGame.Draw(t, "game"), rng)
		wander(&s, rng.IntN(200), rng)
		var accepted []engine.Move
		for value := range 1 << 16 {
			if m := engine.Move(value); s.Legal(m) {
				accepted = append(accepted, m)
			}
		}
		if want := slices.Sorted(slices.Values(s.Moves(nil))); !slices.Equal(accepted, want) {
			t.Fatalf("Legal accepts %v, but Moves lists %v", accepted, want)
		}
	})
}

func TestStepAllocatesNothing(t *testing.T) {
	for _, name := range engine.Games() {
		start, rng := shuffle(must(engine.Load(name)), 0), newRand(1)
		moves := make([]engine.Move, 0, engine.MaxMoves)
		if n := testing.AllocsPerRun(5, func() {
			s := start
			for i := 0; i < 300 && s.CanMove(); i++ {
				if err := s.Apply(pick(s.Moves(moves), rng)); err != nil {
					t.Fatal(err)
				}
				sink += s.Hash()
			}
		}); n != 0 {
			t.Errorf("%s: a game allocates %v times", name, n)
		}
	}
}
