package engine_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
)

// where returns the cards of a full pack that pass the test.
func where(test func(engine.Card) bool) (s engine.CardSet) {
	for suit := range engine.Suit(engine.NumSuits) {
		for rank := engine.Ace; rank <= engine.King; rank++ {
			if c := engine.NewCard(rank, suit); test(c) {
				s |= c.Set()
			}
		}
	}
	return s
}

func drawSet(t *rapid.T, label string) engine.CardSet {
	// Long unbroken suits are rare among uniform bits.
	s := engine.CardSet(rapid.Uint64().Draw(t, label))
	for suit := range engine.Suit(engine.NumSuits) {
		s |= suit.UpTo(rapid.IntRange(0, engine.King).Draw(t, "height"))
	}
	return s & engine.AllCards
}

func TestSetArithmeticAgreesWithSingleCards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSet(t, "set")
		lower := func(c engine.Card) engine.CardSet {
			return where(func(d engine.Card) bool { return d.Suit() == c.Suit() && d.Rank() < c.Rank() })
		}
		for name, pair := range map[string][2]engine.CardSet{
			"AllCards": {engine.AllCards, where(func(engine.Card) bool { return true })},
			"Kings":    {engine.Kings, where(func(c engine.Card) bool { return c.Rank() == engine.King })},
			"Reach":    {s.Reach(), where(func(c engine.Card) bool { return lower(c)&^s == 0 })},
			"Above":    {s.Above(), where(func(c engine.Card) bool { return lower(c)&s != 0 })},
		} {
			if pair[0] != pair[1] {
				t.Fatalf("%s of %#x is %#x, want %#x", name, s, pair[0], pair[1])
			}
		}
		var ranks uint16
		for c := range engine.AllCards.All() {
			if s.Has(c) {
				ranks |= 1 << c.Rank()
			}
			upTo := lower(c) | c.Set()
			if c.Below() != lower(c) || c.Suit().UpTo(c.Rank()) != upTo || s.Height(c.Suit()) >= c.Rank() != (upTo&^s == 0) {
				t.Fatalf("Below, UpTo or Height is wrong at %v of %#x", c, s)
			}
		}
		if s.Ranks() != ranks || s.Len() != len(slices.Collect(s.All())) {
			t.Fatalf("%#x has ranks %#x and %d cards", s, s.Ranks(), s.Len())
		}
	})
}

func TestSetsOfKeysAgreeWithSingleKeys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := engine.Rules{
			Name: "test", Decks: 1, Piles: []int{1},
			Build: rapid.SampledFrom([]engine.Build{engine.AnySuit, engine.AlternateColours, engine.SameSuit}).Draw(t, "build"),
			Fill:  rapid.SampledFrom([]engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny}).Draw(t, "fill"),
		}
		game, err := engine.NewGame(rules)
		if err != nil {
			t.Fatal(err)
		}
		v, _ := game.Deal(game.Pack(nil))
		s := drawSet(t, "set") & engine.CardSet(rapid.Uint64().Draw(t, "thinner"))
		var keys engine.CardSet
		for c := range s.All() {
			keys |= v.Key(c).Set()
		}
		if v.Keys(s) != keys || v.WithKeys(keys) != where(func(c engine.Card) bool { return keys.Has(v.Key(c)) }) {
			t.Fatalf("%#x has the keys %#x, which have the cards %#x", s, v.Keys(s), v.WithKeys(keys))
		}
		if v.Fillers() != where(v.Fills) || v.FillsAny() != (rules.Fill == engine.FillAny) {
			t.Fatalf("the fillers are %#x", v.Fillers())
		}
	})
}
