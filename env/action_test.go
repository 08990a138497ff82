package env_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

func TestLegalMaskSaysWhatStepAccepts(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(env.Config{Game: g}, 3)
		space := e.ActionSpace()
		walk(e, 300_000/space.Len()/8, func() {
			before := look(e)
			try := e.Clone()
			for a := -1; a <= space.Len(); a++ {
				_, err := try.Step(a)
				if allowed := a >= 0 && a < space.Len() && before.Legal[a] || a == env.ActionConcede && e.Info().End == env.Playing; allowed != (err == nil) {
					t.Fatalf("mask says %t of %s, but Step says %v in\n%s", allowed, space.Name(a), err, before.Text)
				}
				if err == nil {
					try = e.Clone()
				}
			}
			if !look(try).equal(before) {
				t.Fatal("a refused action changed the environment")
			}
		})
	})
}

func TestActionsAndMovesCorrespond(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(env.Config{Game: g}, 4)
		legal := make([]bool, e.ActionSpace().Len())
		space, v := e.ActionSpace(), e.View()
		walk(e, 1500, func() {
			moves, found := v.Moves(nil), 0
			e.LegalMask(legal)
			for a := range space.Len() {
				m := space.Move(v, a)
				if e.Info().End == env.Playing && a != env.ActionConcede && legal[a] != (m != engine.NoMove) {
					t.Fatalf("mask says %t of %s in\n%s", legal[a], space.Name(a), e.Render())
				}
				if m == engine.NoMove {
					continue
				}
				found++
				from, to := space.Places(a)
				if !slices.Contains(moves, m) || space.Action(v, m) != a || from != m.From() || to != m.To() {
					t.Fatalf("action %d (%s) gives %v in\n%s", a, space.Name(a), m, e.Render())
				}
			}
			if found != len(moves) {
				t.Fatalf("%d actions for the moves %v", found, moves)
			}
		})
	})
}

func TestActionNumbersAreFixed(t *testing.T) {
	space := env.NewActionSpace(load(thieves))
	for a, want := range map[int]string{
		0: "draw", 1: "redeal", 2: "concede", 4: "t1-t2", 13: "t1-f", 14: "t2-t1", 113: "w-t1", 123: "w-f", 124: "not from 0 to 123",
	} {
		if got := space.Name(a); got != want {
			t.Errorf("action %d is %q, want %q", a, got, want)
		}
	}
}

func TestNoActionOverflows(t *testing.T) {
	e := started(env.Config{Game: load(thieves), Lenient: true}, 0)
	for _, a := range []int{math.MinInt, -1, 124, 1 << 8, 1 << 16, math.MaxInt32, math.MaxInt} {
		if _, err := e.Step(a); !errors.Is(err, env.ErrIllegalAction) {
			t.Errorf("Step(%d) gave %v", a, err)
		}
	}
}
