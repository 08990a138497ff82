package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/patience/patience/engine"
)

func TestViewKeepsTheUnseenOrderSecret(t *testing.T) {
	const shared = 20 // the stocks agree on this many cards
	for _, name := range []string{thieves, stock, classic} {
		g, rng := must(engine.Load(name)), newRand(1)
		a := shuffle(g, 0)
		l := a.Layout()
		slices.Reverse(l.Stock[shared:])
		b := must(g.Start(l))
		if a.DealHash() == b.DealHash() {
			t.Errorf("%s: two deals share a DealHash", name)
		}
		for draws := 0; draws <= shared; {
			if a.View != b.View || a.Hash() != b.Hash() || a.String() != b.String() || fmt.Sprint(a) != fmt.Sprint(b) ||
				a.Sample(newRand(2)) != b.Sample(newRand(2)) || !slices.Equal(a.Moves(nil), b.Moves(nil)) {
				t.Fatalf("%s: the order shows after %d draws", name, draws)
			}
			m := pick(a.Moves(nil), rng)
			a.Do(m)
			b.Do(m)
			if m == engine.Draw {
				draws++
			}
		}
		if a.View == b.View || a.Hash() == b.Hash() {
			t.Errorf("%s: no difference after a differing card is turned", name)
		}
	}
}

func TestSampleIsAStateOfTheView(t *testing.T) {
	for _, name := range engine.Games() {
		g, rng := must(engine.Load(name)), newRand(1)
		for n := range 50 {
			s := looseDeal(g, rng)
			wander(&s, 4*n, rng)
			sample := s.Sample(rng)
			if err := sample.Check(); err != nil || sample.View != s.View {
				t.Fatalf("%s: %v; a sample of\n%vis\n%v", name, err, s, sample)
			}
			if s.Hidden() == 0 && sample != s {
				t.Fatalf("%s: a sample differs though nothing is hidden", name)
			}
		}
	}
}

func TestSampleIsUniform(t *testing.T) {
	// Five cards with a pair among them have 60 orders.
	const orders, samples = 60, 30_000
	s, rng := arrange(stock, "2C", "5H 5H 9S KD AC", "3D"), newRand(1)
	counts := map[[5]engine.Card]float64{}
	for range samples {
		sample := s.Sample(rng)
		for range 5 {
			sample.Do(engine.Draw)
		}
		waste := sample.Waste()
		counts[[5]engine.Card(waste[len(waste)-5:])]++
	}
	chi2, expected := 0.0, float64(samples)/orders
	for _, n := range counts {
		chi2 += (n - expected) * (n - expected) / expected
	}
	if p := (distuv.ChiSquared{K: orders - 1}).Survival(chi2); len(counts) != orders || p < 0.001 {
		t.Errorf("%d orders, χ² = %.1f, p = %.2g", len(counts), chi2, p)
	}
}

func TestLookingAheadTurnsNoCard(t *testing.T) {
	s := arrange(thieves, "2S | | TS", "AH 9H", "5D")
	v := s.View
	v.Do(engine.Draw)
	if v.WasteTop() != engine.FaceDown || v.UnseenCards() != s.UnseenCards() || !slices.Equal(v.Moves(nil), []engine.Move{engine.Draw}) {
		t.Errorf("moves %v in\n%v", v.Moves(nil), v)
	}
	// A sample turns the face-down cards, wherever they have gone.
	for _, m := range []engine.Move{engine.Draw, engine.Redeal, engine.Draw} {
		if sample := v.Sample(newRand(1)); sample.Check() != nil {
			t.Errorf("before %v: %v", m, sample.Check())
		}
		v.Do(m)
	}
}

func TestRevealShowsTheOrderAndChangesNoPlay(t *testing.T) {
	s := shuffle(must(engine.Load(thieves)), 0)
	play(t, &s, "draw draw")
	shown := s
	shown.Reveal()
	if shown.Hidden() != 0 || shown.UnseenCards() != 0 || !slices.Equal(shown.KnownStock(), s.Layout().Stock) {
		t.Errorf("revealed:\n%v", shown)
	}
	wander(&s, 150, newRand(1))
	wander(&shown, 150, newRand(1))
	if err := shown.Check(); err != nil || s.DealHash() != shown.DealHash() {
		t.Errorf("%v; the same moves led to\n%vand\n%v", err, s, shown)
	}
}

func TestHashIgnoresTheOrderOfPiles(t *testing.T) {
	a, b := arrange(thieves, "9H 8S | | TC", "", ""), arrange(thieves, "TC | 9H 8S |", "", "")
	if a.Hash() != b.Hash() {
		t.Error("the hashes differ")
	}
}

func TestHashTellsPositionsApart(t *testing.T) {
	for _, name := range engine.Games() {
		g, rng, seen := must(engine.Load(name)), newRand(1), map[uint64]string{}
		for range 30 {
			s := looseDeal(g, rng)
			for step := 0; step < 200 && s.CanMove(); step++ {
				var piles []string
				for i := range s.NumPiles() {
					piles = append(piles, cardText(s.Pile(i)))
				}
				slices.Sort(piles)
				key := fmt.Sprint(piles, cardText(s.Waste()), "|", cardText(s.KnownStock()), "|", s.UnseenCards(), s.Hidden(), s.RedealsLeft())
				if other, ok := seen[s.Hash()]; ok && other != key {
					t.Fatalf("%s: another position has the hash of\n%v", name, s)
				}
				seen[s.Hash()] = key
				wander(&s, 1, rng)
			}
		}
	}
}

func cardText(cards []engine.Card) string {
	text := make([]byte, len(cards))
	for i, c := range cards {
		text[i] = '0' + byte(c)
	}
	return string(text)
}
