package buried

import (
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/smallgame"
)

// TestMain seeds the property tests; -rapid.seed=0 draws a fresh seed.
func TestMain(m *testing.M) {
	smallgame.Seed(500)
	os.Exit(m.Run())
}

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

// spades returns a position of one suit, each pile from the bottom.
func spades(piles ...string) engine.State {
	var layout engine.Layout
	rules := engine.Rules{Name: "own", Decks: 1, Suits: []string{"spades"}, Build: engine.AnySuit, Fill: engine.FillNone}
	for _, text := range piles {
		var pile []engine.Card
		for rank := range strings.FieldsSeq(text) {
			pile = append(pile, must(engine.ParseCard(rank+"S")))
		}
		layout.Tableau, rules.Piles = append(layout.Tableau, pile), append(rules.Piles, len(pile))
	}
	return must(must(engine.NewGame(rules)).Start(layout))
}

func TestPlanesOfAPosition(t *testing.T) {
	// The first pile can move to the Eight card by card, which brings up the Four's parent.
	// The Four then frees the Ace. Nothing can free the Queen from under the King.
	s := spades("5 6 7", "2 A 4", "3 J T 9 8", "Q K")
	var p Planes
	p.Describe(&s.View)
	for _, c := range []struct {
		name      string
		got, want float32
	}{
		{"digs", p.Piles[0][digs], 1},
		{"digCards", p.Piles[0][digCards], few(3)},
		{"digStop", p.Piles[1][digStop], 4.0 / 13},
		{"topOneParent", p.Piles[0][topOneParent], 1},
		{"headWave", p.Piles[0][headWave], 0},
		{"headWave of the Four", p.Piles[1][headWave], few(1)},
		{"nextUrgency", p.Piles[1][nextUrgency], 1},
		{"nextRank", p.Piles[2][nextRank], 3.0 / 13},
		{"buriedCards", p.Piles[1][buriedCards], few(2)},
		{"bottomStuck", p.Piles[1][bottomStuck], 0},
		{"bottomStuck under the King", p.Piles[3][bottomStuck], 1},
		{"anyStuck", p.Whole[anyStuck], 1},
		{"openKeys", p.Whole[openKeys], 4.0 / 16},
	} {
		if math.Abs(float64(c.got-c.want)) > 1e-6 {
			t.Errorf("%s is %v, want %v", c.name, c.got, c.want)
		}
	}
}

func TestPlanesAreFromZeroToOneUnderAnyRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := smallgame.Position(t, smallgame.Rules(t), 40)
		var p Planes
		p.Describe(&s.View)
		for i, row := range append(p.Piles[:], p.Whole) {
			for plane, x := range row {
				if !(x >= 0 && x <= 1) {
					t.Fatalf("plane %d of row %d is %v in\n%v", plane, i, x, s.View)
				}
			}
		}
	})
}

// The deadlock test also asks which copy of a card goes home first, so it proves more.
func TestStuckCardsMeanADeadlock(t *testing.T) {
	game := must(engine.Load("thirty-nine-steps"))
	source := must(deals.Open(game, "screened", deals.Train, 0))
	var stuck, essential int
	for i := range 100 {
		s := must(source.Deal(i))
		for step := 0; step < 60 && s.CanMove(); step++ {
			var before, after Planes
			before.Describe(&s.View)
			moves := s.Moves(nil)
			m := moves[(i+step*step)%len(moves)]
			s.Do(m)
			after.Describe(&s.View)
			if m.To() == engine.Foundation && before.Piles[m.From()][topEssential] == 1 {
				if essential++; after.Whole[anyStuck] == 0 {
					t.Fatalf("nothing is stuck after the essential card went home by %v:\n%v", m, s.View)
				}
			}
			if after.Whole[anyStuck] == 1 {
				if stuck++; !deadlock.Dead(&s.View) {
					t.Fatalf("cards are stuck, but the deadlock test passes\n%v", s.View)
				}
				break
			}
		}
	}
	if stuck == 0 || essential == 0 {
		t.Errorf("%d games got stuck, %d of them by an essential card", stuck, essential)
	}
}
