package deals

import (
	"testing"

	"github.com/patience/patience/engine"
)

func TestBuiltDealsAreWonByTheirLines(t *testing.T) {
	games := []*engine.Game{mustLoad(t, "thirty-nine-steps"), mustLoad(t, "thirty-nine-steps-mini")}
	for _, rules := range []engine.Rules{
		{Decks: 1, Suits: []string{"spades"}, Piles: []int{13}, Build: engine.SameSuit, Fill: engine.FillNone},
		{Decks: 1, Piles: []int{20, 0, 20, 1, 11}, Build: engine.AlternateColours, Fill: engine.FillKing, RunMoves: true},
		{Decks: 2, Piles: []int{20, 20, 20, 20, 20, 4}, Build: engine.AnySuit, Fill: engine.FillAny},
	} {
		rules.Name = "own"
		game, err := engine.NewGame(rules)
		if err != nil {
			t.Fatal(err)
		}
		games = append(games, game)
	}
	for _, game := range games {
		for _, name := range []string{"winnable:easy", "winnable:medium", "winnable:hard"} {
			source, err := Open(game, name, Validation, 0)
			if err != nil {
				t.Fatal(err)
			}
			for i := range 300 {
				var line []engine.Move
				s, err := source.(winnable).build(i, &line)
				if err != nil || s != mustDeal(t, source, i) {
					t.Fatalf("%s of %v is not the deal that was built: %v", source.ID(i), game.Rules(), err)
				}
				for _, m := range line {
					if err := s.Apply(m); err != nil {
						t.Fatalf("%s of %v: %v", source.ID(i), game.Rules(), err)
					}
				}
				if !s.Won() || len(line) > 1000 {
					t.Fatalf("%s of %v: %d moves put %d cards home", source.ID(i), game.Rules(), len(line), s.Home())
				}
			}
		}
	}
}
