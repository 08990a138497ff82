package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/seed"
)

func count(features []uint16, from, to int) (n int) {
	for _, f := range features {
		n += bit.Of(int(f) >= from && int(f) < to)
	}
	return n
}

func randomRules(rng *rand.Rand) engine.Rules {
	r := engine.Rules{
		Name: "random", Decks: 1 + rng.IntN(2), Suits: []string{"hearts", "spades", "clubs", "diamonds"}[:1+rng.IntN(4)],
		Build:    []engine.Build{engine.AlternateColours, engine.AnySuit, engine.SameSuit}[rng.IntN(3)],
		Fill:     []engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny}[rng.IntN(3)],
		RunMoves: rng.IntN(2) == 0, Redeals: rng.IntN(3),
	}
	left, most := r.Decks*len(r.Suits)*engine.King, rng.IntN(engine.MaxDealt+1)
	for range 1 + rng.IntN(engine.MaxPiles) {
		n := min(left, max(rng.IntN(most+1), rng.IntN(most+1)))
		r.Piles, left = append(r.Piles, n), left-n
	}
	return r
}

func deal(t *testing.T, g *engine.Game, pack []engine.Card) engine.State {
	t.Helper()
	s, err := g.Deal(pack)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// Stored models read these very numbers, so the test also holds them to a sum that release 26bca53 gave.
func TestFeaturesStayInRangeAndCoverEveryCard(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	seen := make([]int, len(families))
	var sum uint64
	var starts []int
	for _, f := range families {
		starts = append(starts, f.At1(0))
	}
	starts = append(starts, NumFeatures)
	for range 400 {
		g, err := engine.NewGame(randomRules(rng))
		if err != nil {
			t.Fatal(err)
		}
		pack := g.Pack(nil)
		rng.Shuffle(len(pack), func(i, j int) { pack[i], pack[j] = pack[j], pack[i] })
		s := deal(t, g, pack)
		var features []uint16
		for step := 0; step < 150 && s.CanMove(); step++ {
			moves := s.Moves(nil)
			m, after := moves[rng.IntN(len(moves))], s.View
			after.Do(m)
			features = Features(features[:0], &after)
			if slices.Max(features) >= NumFeatures || count(features, 0, headRank.At1(0)) != after.NumCards()-after.Home() {
				t.Fatalf("features %v of %+v in\n%v", features, g.Rules(), after)
			}
			for _, f := range features {
				sum += seed.Derive(uint64(f))
			}
			sum = seed.Mix(sum)
			for i := range seen {
				if seen[i] == 0 {
					seen[i] = count(features, starts[i], starts[i+1])
				}
			}
			s.Do(m)
		}
	}
	if want := uint64(0x6eb7793effb97e20); sum != want {
		t.Errorf("the features sum to %#x, want %#x", sum, want)
	}
	if i := slices.Index(seen, 0); i >= 0 {
		t.Errorf("the family at %d never occurred", starts[i])
	}
}

func TestCardsThatAreRedealtFaceDownStayUnseen(t *testing.T) {
	g, err := engine.Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	v := deal(t, g, g.Pack(nil)).View
	for _, m := range slices.Concat(slices.Repeat([]engine.Move{engine.Draw}, g.StockSize()), []engine.Move{engine.Redeal, engine.Draw}) {
		v.Do(m)
		if n := count(Features(nil, &v), 0, headRank.At1(0)); n != g.NumCards() {
			t.Fatalf("%d cards have a place in\n%v", n, v)
		}
	}
}

func TestFeaturesAreTheSameForEverySuit(t *testing.T) {
	for _, name := range engine.Games() {
		g, err := engine.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		pack := g.Pack(nil)
		rand.New(rand.NewPCG(3, 4)).Shuffle(len(pack), func(i, j int) { pack[i], pack[j] = pack[j], pack[i] })
		a := deal(t, g, pack)
		for i, c := range pack {
			if c.Suit().Red() {
				pack[i] = engine.NewCard(c.Rank(), engine.Diamonds+engine.Hearts-c.Suit())
			}
		}
		b := deal(t, g, pack)
		for step := 0; step < 120 && a.CanMove(); step++ {
			x, y := Features(nil, &a.View), Features(nil, &b.View)
			slices.Sort(x)
			if slices.Sort(y); !slices.Equal(x, y) {
				t.Fatalf("%s: exchanging the red suits changes the features of\n%v", name, a)
			}
			moves := a.Moves(nil)
			m := moves[step*step%len(moves)]
			a.Do(m)
			b.Do(m)
		}
	}
}
