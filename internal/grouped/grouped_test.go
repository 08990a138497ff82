package grouped

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/feature"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/seed"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// visit shows every choice of random games, half of them with the stock revealed.
func visit(g *engine.Game, games int, see func(*macro.Tree, *macro.Position)) {
	source, rng := must(deals.Open(g, "shuffled", deals.Train, 0)), rand.New(rand.NewPCG(1, 2))
	var tree macro.Tree
	tree.Shortlist = 3
	for i := range games {
		s := must(source.Deal(i))
		if i%2 == 1 {
			s.Reveal()
		}
		for moves := []engine.Move{0}; len(moves) > 0; {
			moves = tree.Greedy(nil, new(tree.Reset(&s.View)), func(step macro.Choice, next *macro.Position) float32 {
				if !tree.Won(next) {
					see(&tree, next)
				}
				return float32(rng.Uint32()>>8) * float32(1+min(step.Card(), 1))
			})
			for _, m := range moves {
				s.Do(m)
			}
		}
	}
}

// parse returns an input's groups by kind, and fails unless it is as the kernels trust it to be.
func parse(t *testing.T, in poolnet.Input) (kinds [poolnet.Kinds][][]uint16) {
	t.Helper()
	for k := range kinds {
		groups := in[0]
		in = in[1:]
		for range groups {
			group := in[1 : 1+in[0]]
			if len(group) == 0 || int(slices.Max(group)) >= Count() {
				t.Fatalf("a group of kind %d is %v, and there are %d features", k, group, Count())
			}
			kinds[k], in = append(kinds[k], group), in[1+len(group):]
		}
	}
	if len(in) > 0 {
		t.Fatalf("%v is left over", in)
	}
	return kinds
}

// The sum is what release 26bca53 gave.
func TestInputsAreWholeAndAsTheyWereUnderExtremeRules(t *testing.T) {
	var e Encoder
	var sum uint64
	for _, piles := range [][]int{{0}, {20, 20, 20, 20, 20}, slices.Repeat([]int{6}, 16), slices.Repeat([]int{1}, 16)} {
		for _, build := range []engine.Build{engine.AlternateColours, engine.AnySuit, engine.SameSuit} {
			for _, fill := range []engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny} {
				for variant := range 2 {
					g := must(engine.NewGame(engine.Rules{
						Name: "extreme", Decks: 2, Piles: piles, Build: build, Fill: fill, RunMoves: variant == 1, Redeals: 1 - variant,
					}))
					visit(g, 2, func(tree *macro.Tree, p *macro.Position) {
						in := e.Encode(tree, p)
						if sum = seed.Mix(sum + hash(t, in)); len(in) > maxLen*3/4 {
							t.Fatalf("an input has %d entries, near the limit of %d", len(in), maxLen)
						}
					})
				}
			}
		}
	}
	if want := uint64(0xdab56a74f9284ad5); sum != want {
		t.Errorf("the features sum to %#x, want %#x", sum, want)
	}
}

// An encoder that has described other positions, of this game and of others, must give what a new one does.
func TestWhatAnEncoderKeepsChangesNoInput(t *testing.T) {
	type place struct {
		tree     macro.Tree
		position macro.Position
	}
	var places []*place
	for _, name := range engine.Games() {
		visit(must(engine.Load(name)), 2, func(tree *macro.Tree, p *macro.Position) {
			if p.View() == nil { // a view would not outlast its tree's next root
				places = append(places, &place{*tree, *p})
			}
		})
	}
	var used Encoder
	rng, kept := rand.New(rand.NewPCG(5, 6)), 0
	for step, i := 0, 0; step < 5000; step++ {
		// Mostly on through a game, now and then back in it, or to any other.
		i = (i + [...]int{1, 1, 1, 1, 2, 9, len(places) - 30, rng.IntN(len(places))}[rng.IntN(8)]) % len(places)
		at, before := places[i], used.limit
		got, fresh := used.Encode(&at.tree, &at.position), new(Encoder)
		if want := fresh.Encode(&at.tree, &at.position); !slices.Equal(got, want) {
			t.Fatalf("step %d: the input is %v, want %v", step, got, want)
		}
		if used.limit == before && used.limit != fresh.limit {
			kept++
		}
	}
	if kept < 500 {
		t.Errorf("the ground of an earlier root was used only %d times", kept)
	}
}

func TestSuitsAndPilesMayBeRenamed(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps-mini"))
	rng := rand.New(rand.NewPCG(3, 4))
	describe := func(tableau [][]engine.Card) (sum uint64) {
		var tree macro.Tree
		s := must(g.Start(engine.Layout{Tableau: tableau}))
		return hash(t, new(Encoder).Encode(&tree, new(tree.Reset(&s.View))))
	}
	seen := map[uint64]bool{}
	for i := range 50 {
		s := must(must(deals.Open(g, "shuffled", deals.Train, 0)).Deal(i))
		tableau := s.Layout().Tableau
		before := describe(tableau)
		rng.Shuffle(len(tableau), func(i, j int) { tableau[i], tableau[j] = tableau[j], tableau[i] })
		next := map[engine.Suit]engine.Suit{engine.Clubs: engine.Hearts, engine.Hearts: engine.Diamonds, engine.Diamonds: engine.Clubs}
		for _, pile := range tableau {
			for j, c := range pile {
				pile[j] = engine.NewCard(c.Rank(), next[c.Suit()])
			}
		}
		if describe(tableau) != before || seen[before] {
			t.Fatalf("deal %d is described otherwise when renamed, or as an earlier one", i)
		}
		seen[before] = true
	}
}

// hash is the same for any order of the groups of a kind, and of the features of a group.
func hash(t *testing.T, in poolnet.Input) (sum uint64) {
	for kind, groups := range parse(t, in) {
		for _, group := range groups {
			var h uint64
			for _, f := range group {
				h += seed.Derive(uint64(kind), uint64(f))
			}
			sum += seed.Mix(h)
		}
	}
	return sum
}

// Stored models read these very numbers. A change needs a new Version, with this one kept for them.
func TestVersion2IsAsItWas(t *testing.T) {
	var e Encoder
	for name, want := range map[string]uint64{
		"thieves-of-egypt":          0x24dc367ba1380347,
		"thirty-nine-steps":         0xd440ead78d962bb,
		"thirty-nine-steps-stock":   0x9eb153dd03335828,
		"thirty-nine-steps-mini":    0x7e8c87339b222166,
		"thirty-nine-steps-classic": 0x51af0ba01aae25da,
	} {
		var got uint64
		visit(must(engine.Load(name)), 6, func(tree *macro.Tree, p *macro.Position) { got = seed.Mix(got + hash(t, e.Encode(tree, p))) })
		if got != want {
			t.Errorf("%s: %#x, want %#x", name, got, want)
		}
	}
}

func spades(ranks ...int) (cards []engine.Card) {
	for _, r := range ranks {
		cards = append(cards, engine.NewCard(r, engine.Spades))
	}
	return cards
}

func TestForecastWorkedByHand(t *testing.T) {
	g := must(engine.NewGame(engine.Rules{
		Name: "spades", Decks: 1, Suits: []string{"spades"}, Piles: []int{3, 2, 1}, Build: engine.SameSuit, Fill: engine.FillNone,
	}))
	s := must(g.Start(engine.Layout{
		Tableau: [][]engine.Card{spades(3, 13, 6), spades(10, 8), spades(9)},
		Stock:   spades(5, 7, 1, 12, 11, 4, 2),
	}))
	s.Reveal()
	var tree macro.Tree
	var e Encoder
	e.Encode(&tree, new(tree.Reset(&s.View)))
	// The 8 goes to the 9 and the 9 to the 10 at once. The 5 goes to the 6, the 7 to the 8,
	// and then the 6 to the 7, which shows the King for the Queen.
	want := map[int]uint8{
		8: feature.LeavesNow, 9: feature.LeavesNow, 6: feature.LeavesSoon, 10: feature.LeavesSoon, 13: feature.Stays, 3: feature.Stays,
		5: feature.FindsPlace, 7: feature.FindsPlace, 1: feature.GoesHome, 12: feature.FindsPlace, 11: feature.FindsPlace, 4: feature.FindsPlace, 2: feature.GoesHome,
	}
	for i, c := range e.Card[:e.seenEnd] {
		if c != engine.NoCard && e.Outcome[i] != want[c.Rank()] {
			t.Errorf("%v has outcome %d, want %d", c, e.Outcome[i], want[c.Rank()])
		}
	}
}

func TestACardIsOutOfReachWhileItsChildHasNoOtherParent(t *testing.T) {
	g := must(engine.NewGame(engine.Rules{
		Name: "two suits", Decks: 1, Suits: []string{"spades", "hearts"}, Piles: []int{2, 1, 1},
		Build: engine.AnySuit, Fill: engine.FillNone, RunMoves: true,
	}))
	hearts := func(rank int) engine.Card { return engine.NewCard(rank, engine.Hearts) }
	three := engine.NewCard(3, engine.Spades)
	for top, want := range map[engine.Card]bool{hearts(3): true, hearts(9): false} {
		layout := engine.Layout{Tableau: [][]engine.Card{{three, hearts(2)}, {top}, spades(12)}, Stock: []engine.Card{hearts(13)}}
		for c := range engine.CardSet(0x3ffe<<(16*engine.Spades) | 0x3ffe<<(16*engine.Hearts)).All() {
			if !slices.Contains(slices.Concat(slices.Concat(layout.Tableau...), layout.Stock), c) {
				layout.Stock = append(layout.Stock, c)
			}
		}
		s := must(g.Start(layout))
		var tree macro.Tree
		var e Encoder
		if e.Encode(&tree, new(tree.Reset(&s.View))); e.surfaced.First.Has(three) != want {
			t.Errorf("with %v on top, %v is in reach: %t", top, three, !want)
		}
	}
}

func TestDigsAndWavesWorkedByHand(t *testing.T) {
	g := must(engine.NewGame(engine.Rules{
		Name: "spades", Decks: 1, Suits: []string{"spades"}, Piles: []int{5, 4, 4}, Build: engine.AnySuit, Fill: engine.FillNone,
	}))
	s := must(g.Start(engine.Layout{Tableau: [][]engine.Card{spades(2, 13, 4, 10, 6), spades(1, 12, 3, 7), spades(5, 11, 8, 9)}}))
	var tree macro.Tree
	var e Encoder
	e.Encode(&tree, new(tree.Reset(&s.View)))
	// Alone, only the 6 can leave, for the 7. That shows the 10 for the 9, which shows the 8; it
	// has the 9 too, and shows the Jack. Then the 7 and the 10 leave, and so on until the King,
	// which lies on the 2 that it needs.
	if depths := [3]uint8(e.dig.depth[:]); depths != [3]uint8{1, 0, 0} {
		t.Errorf("the digs are %v deep", depths)
	}
	want := map[int]uint8{6: 0, 9: 1, 8: 1, 7: 2, 10: 2, 3: 3, 11: 4, 5: 4, 4: 5, 12: 6, 1: 6}
	for i, c := range e.Card[:e.size] {
		wave, leaves := want[c.Rank()]
		if !leaves {
			wave = never
		}
		if c != engine.NoCard && e.waves.of[i] != wave {
			t.Errorf("%v leaves in wave %d, want %d", c, e.waves.of[i], wave)
		}
	}
}

func TestRunsWorkedByHand(t *testing.T) {
	s := must(must(deals.Open(must(engine.Load("thirty-nine-steps-classic")), "shuffled", deals.Train, 0)).Deal(0))
	for _, c := range []struct {
		buried []engine.Card
		want   int
	}{
		{nil, 0},
		{spades(13, 13), 0},
		{spades(5), 1},        // one run from the King to the 6
		{spades(5, 5), 2},     // two
		{spades(5, 9), 2},     // K-10 and 8-6
		{spades(5, 5, 9), 3},  // K-6, K-10 and 8-6
		{spades(5, 6, 13), 1},
	} {
		free := engine.Copies{s.Cards(), s.Cards()}
		for _, card := range c.buried {
			free.Remove(card)
		}
		if got := (&analysis{root: &s.View}).runs(free); got != c.want {
			t.Errorf("without %v there are %d runs, want %d", c.buried, got, c.want)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	for _, name := range engine.Games() {
		b.Run(name, func(b *testing.B) {
			var trees []macro.Tree
			var positions []macro.Position
			visit(must(engine.Load(name)), 4, func(tree *macro.Tree, p *macro.Position) {
				trees, positions = append(trees, *tree), append(positions, *p)
			})
			var e Encoder
			for i := 0; b.Loop(); i++ {
				e.Encode(&trees[i%len(trees)], &positions[i%len(trees)])
			}
		})
	}
}
