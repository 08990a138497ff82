package team

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
)

func TestRunsOfAnySizeDoEachItemOnce(t *testing.T) {
	team, rng := New(4), rand.New(rand.NewPCG(1, 2))
	busy := make([]atomic.Bool, team.Workers())
	for range 5000 {
		done := make([]int, rng.IntN(40))
		team.Run(len(done), 1+rng.IntN(5), func(worker, from, to int) {
			if busy[worker].Swap(true) {
				t.Errorf("worker %d has two calls at once", worker)
			}
			for i := from; i < to; i++ {
				done[i]++
			}
			busy[worker].Store(false)
		})
		if slices.ContainsFunc(done, func(n int) bool { return n != 1 }) {
			t.Fatalf("the items were done %v times", done)
		}
	}
}
