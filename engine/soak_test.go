//go:build soak

package engine_test

import (
	"errors"
	"flag"
	"testing"

	"github.com/patience/patience/engine"
)

var soakSteps = flag.Int("steps", 100_000_000, "steps of the soak, over all games")

// TestSoak plays at random with the invariant checker on after every step:
//
//	go test -tags soak -run Soak -timeout 0 -v ./engine
func TestSoak(t *testing.T) {
	for _, name := range engine.Games() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := must(engine.Load(name))
			var played, games, wins int
			var moves []engine.Move
			for ; played < *soakSteps/len(engine.Games()); games++ {
				rng := newRand(uint64(games))
				s := looseDeal(g, rng)
				for step := 0; step < 1000 && s.CanMove(); step++ {
					moves = s.Moves(moves[:0])
					if err := errors.Join(s.Apply(pick(moves, rng)), s.Check()); err != nil {
						t.Fatalf("game %d, step %d: %v", games, step, err)
					}
					played++
				}
				if s.Won() {
					wins++
				}
			}
			t.Logf("%d steps in %d games, %d won", played, games, wins)
		})
	}
}
