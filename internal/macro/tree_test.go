package macro

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// games returns the built-in games, and a small one of every way to build and fill.
func games() (all []*engine.Game) {
	for _, name := range engine.Games() {
		all = append(all, must(engine.Load(name)))
	}
	for _, build := range []engine.Build{engine.AlternateColours, engine.AnySuit, engine.SameSuit} {
		for _, fill := range []engine.Fill{engine.FillNone, engine.FillKing, engine.FillAny} {
			for _, runs := range []bool{false, true} {
				all = append(all, must(engine.NewGame(engine.Rules{
					Name: string(build) + "/" + string(fill), Decks: 2, Suits: []string{"hearts", "spades"},
					Piles: []int{0, 2, 3, 3, 4, 4, 5, 5}, Build: build, Fill: fill, RunMoves: runs, Redeals: 1,
				})))
			}
		}
	}
	return all
}

// replay plays moves that must be legal and make progress.
func replay(t interface{ Fatalf(string, ...any) }, v engine.View, moves []engine.Move) engine.View {
	progress := len(moves) == 0
	for _, m := range moves {
		if !v.Legal(m) {
			t.Fatalf("%v of %v is illegal in\n%v", m, moves, v)
		}
		progress = progress || !v.Reversible(m)
		v.Do(m)
	}
	if !progress {
		t.Fatalf("%v makes no progress in\n%v", moves, v)
	}
	return v
}

// One tree serves every game in turn, as an agent's does not, so nothing may stay over a Reset.
func TestLinesAreLegalAndLeadWhereTheirStepsDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var tree Tree
	for _, g := range games() {
		source := must(deals.Open(g, "shuffled", deals.Train, 0))
		for i := range 30 {
			for s := must(source.Deal(i)); ; {
				p, concrete := tree.Reset(&s.View), i%3 == 0
				if concrete {
					p = tree.ResetConcrete(&s.View)
				}
				var choices []Choice
				for range 1 + rng.IntN(20) {
					// Avoiding the draw builds long runs.
					choice, ok := tree.Best(&p, func(choice Choice, _ *Position) float32 {
						return rng.Float32() + float32(min(choice.card, 1))/2
					})
					if ok {
						choices = append(choices, choice)
					}
				}
				if len(choices) == 0 {
					break
				}
				moves := tree.Line(nil, choices...)
				after := replay(t, s.View, moves)
				if at := tree.At(&after); at.Outline() != p.Outline() || at.frozen != p.frozen || at.spare != p.spare {
					t.Fatalf("%s: %v leads elsewhere than its choices from\n%v", g.Name(), moves, s)
				}
				if concrete && *p.View() != after {
					t.Fatalf("%s: %v leads to\n%v, not\n%v", g.Name(), moves, after, *p.View())
				}
				for _, m := range moves {
					s.Do(m)
				}
			}
		}
	}
}

func TestGreedyStopsOnceNothingIsUndecided(t *testing.T) {
	source := must(deals.Open(must(engine.Load("thirty-nine-steps")), "winnable:hard", deals.Train, 0))
	rng := rand.New(rand.NewPCG(3, 4))
	var tree Tree
	lengths := map[bool]int{}
	for i := range 20 {
		for s := must(source.Deal(i)); ; {
			p := tree.Reset(&s.View)
			moves := tree.Greedy(nil, &p, func(Choice, *Position) float32 { return rng.Float32() })
			if len(moves) == 0 {
				break
			}
			at := tree.At(&s.View)
			for k, choice := range tree.taken {
				if k > 0 && !tree.Undecided(&at) {
					t.Fatalf("choice %d was taken though nothing was left to decide", k)
				}
				tree.Play(&at, &at, choice)
			}
			if tree.Undecided(&p) && len(tree.Candidates(nil, &p)) > 0 {
				t.Fatal("it stopped with the suits undecided")
			}
			lengths[len(tree.taken) > 1]++
			s.View = replay(t, s.View, moves)
		}
	}
	if lengths[true] == 0 || lengths[false] == 0 {
		t.Errorf("lines of several choices, and of one: %v", lengths)
	}
}

func TestCarriesARunThroughEmptyPiles(t *testing.T) {
	g := must(engine.NewGame(engine.Rules{
		Name: "carry", Decks: 1, Suits: []string{"spades"}, Piles: []int{5, 2, 0, 0},
		Build: engine.SameSuit, Fill: engine.FillAny,
	}))
	spades := func(ranks ...int) (cards []engine.Card) {
		for _, r := range ranks {
			cards = append(cards, engine.NewCard(r, engine.Spades))
		}
		return cards
	}
	s := must(g.Start(engine.Layout{
		Tableau: [][]engine.Card{spades(12, 8, 7, 6, 5), spades(2, 9), nil, nil},
		Stock:   spades(1, 3, 4, 10, 11, 13),
	}))
	var tree Tree
	root := tree.Reset(&s.View)
	for choice, next := range tree.Choices(&root) {
		if slices.Equal(next.View().Pile(1), spades(2, 9, 8, 7, 6, 5)) {
			if moves := tree.Line(nil, choice); len(moves) != 9 || replay(t, s.View, moves) != *next.View() {
				t.Errorf("four cards through two spaces take 9 moves, not %v", moves)
			}
			return
		}
	}
	t.Error("no choice carries the run onto the nine")
}
