package engine_test

import (
	"testing"

	"github.com/patience/patience/engine"
)

// sink keeps results alive.
var sink uint64

// benchPositions times op on positions from all stages of each game's random play.
func benchPositions(b *testing.B, op func(*engine.State)) {
	for _, name := range engine.Games() {
		b.Run(name, func(b *testing.B) {
			g, rng := must(engine.Load(name)), newRand(1)
			positions := new([256]engine.State)
			for i := range positions {
				positions[i] = shuffle(g, i)
				wander(&positions[i], i, rng)
			}
			b.ReportAllocs()
			for i := uint8(0); b.Loop(); i++ {
				op(&positions[i])
			}
		})
	}
}

func BenchmarkMoves(b *testing.B) {
	moves := make([]engine.Move, 0, engine.MaxMoves)
	benchPositions(b, func(s *engine.State) { sink += uint64(len(s.Moves(moves))) })
}

func BenchmarkHash(b *testing.B) {
	benchPositions(b, func(s *engine.State) { sink += s.Hash() })
}

func BenchmarkSample(b *testing.B) {
	rng := newRand(1)
	benchPositions(b, func(s *engine.State) {
		sample := s.Sample(rng)
		sink += uint64(sample.Hidden())
	})
}

// BenchmarkStep lists the legal moves and applies a random one. A game ends
// after 1,000 steps at most, and the next is copied from ready deals.
func BenchmarkStep(b *testing.B) {
	for _, name := range engine.Games() {
		b.Run(name, func(b *testing.B) {
			g, rng := must(engine.Load(name)), newRand(1)
			starts := new([256]engine.State)
			for i := range starts {
				starts[i] = shuffle(g, i)
			}
			moves := make([]engine.Move, 0, engine.MaxMoves)
			s, deal, step := starts[0], uint8(0), 0
			b.ReportAllocs()
			for b.Loop() {
				for moves = s.Moves(moves[:0]); len(moves) == 0 || step == 1000; moves = s.Moves(moves[:0]) {
					deal++
					s, step = starts[deal], 0
				}
				if err := s.Apply(moves[rng.IntN(len(moves))]); err != nil {
					b.Fatal(err)
				}
				step++
			}
		})
	}
}
