package env_test

import (
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

func TestUsefulMask(t *testing.T) {
	for name, test := range map[string]struct {
		table       table
		moves, want string
	}{
		"a safe card goes home":               {table{singles, "AS | 5D | 6C"}, "", "t1-f"},
		"a safe card goes home from waste":    {table{singles, "5D | 6C"}, "draw", "w-f"},
		"a card with children is not forced":  {table{singles, "2S AS | 9D"}, "t1-f", "draw t1-f"},
		"only the first empty pile":           {table{singles, "9C 5D | | "}, "", "draw t1-t2"},
		"no whole pile to an empty one":       {table{singles, "5D | "}, "", "draw"},
		"no whole run to an empty pile":       {table{runs, "KD QC | "}, "", "draw"},
		"a lone card may empty its pile":      {table{singles, "5D | 6C"}, "", "draw t1-t2"},
		"no shuffle between equal parents":    {table{singles, "6S 5D | 6C"}, "", "draw"},
		"a shuffle frees a card for home":     {table{runs, "3S 2D | 3C | 2S AS"}, "t3-f t3-f", "draw t1-t2"},
		"a shuffle frees a card for a pile":   {table{singles, "6S 5D | 6C | 7H"}, "", "draw t1-t2 t2-t3"},
		"a run moves whole instead":           {table{runs, "6S 5D | 6C | 7H"}, "", "draw t1-t3x2 t2-t3"},
		"no way back":                         {table{singles, "6S 5D | 6C | 7H"}, "t1-t2", "draw t1-t3"},
		"an irreversible move clears history": {table{singles, "6S 5D | 6C | 7H | AC"}, "t1-t2 t4-f", "draw t1-t3 t2-t1 t2-t4"},
	} {
		t.Run(name, func(t *testing.T) {
			e := test.table.env(env.Config{})
			play(e, test.moves)
			if got := offered(e); got != test.want {
				t.Errorf("offered %q, want %q in\n%s", got, test.want, e.Render())
			}
		})
	}
}

func TestUsefulMaskCapsReversibleMoves(t *testing.T) {
	e := table{singles, "6S 5D | 6C | TS 9D | TC | JH"}.env(env.Config{})
	for range 14 {
		play(e, "t1-t2 t2-t1")
	}
	play(e, "t1-t2")
	if got, want := offered(e), "draw t3-t4 t4-t5"; got != want {
		t.Errorf("after 29 moves, offered %q, want %q", got, want)
	}
	play(e, "t2-t1")
	if got := offered(e); got != "draw" {
		t.Errorf("after 30 moves, offered %q, want only draw", got)
	}
}

func TestUsefulPlayIsLegalAndNeverRepeats(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(env.Config{Game: g}, 1)
		seen := map[engine.View]bool{}
		walk(e, 3000, func() {
			if e.Info().Steps == 0 {
				clear(seen)
			}
			if seen[*e.View()] && e.Info().Steps > 1 {
				t.Fatalf("this position came twice:\n%s", e.Render())
			}
			seen[*e.View()] = true
			s := look(e)
			for a, useful := range s.Mask {
				if useful && !s.Legal[a] {
					t.Fatalf("%s is useful but illegal in\n%s", e.ActionSpace().Name(a), s.Text)
				}
			}
		})
	})
}

func TestHistoryIsTheSameUnderEitherMask(t *testing.T) {
	tb := table{singles, "6S 5D | 6C | 7H"}
	useful, legal := tb.env(env.Config{}), tb.env(env.Config{Mask: env.MaskLegal, Lenient: true})
	play(useful, "draw t1-t2")
	play(legal, "draw redeal t1-t2")
	if h := must(legal.History()); h != must(useful.History()) || h == (env.History{}) {
		t.Errorf("replaying gives %v", h)
	}
}

func TestUsefulKeepsWhatDstHolds(t *testing.T) {
	var h env.History
	got := h.Useful([]engine.Move{engine.Redeal}, table{singles, "6S 5D | 6C"}.env(env.Config{}).View())
	if want := []engine.Move{engine.Redeal, engine.Draw}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
