package env_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

func shuffledPool(n int) env.Config {
	game := load(thieves)
	return env.Config{Game: game, Deals: must(deals.Pool(must(deals.Open(game, "shuffled", deals.Train, 0)), n)), Shuffle: true}
}

// order returns the hashes of an environment's present deal and its next ones.
func order(e *env.Env, n int) (hashes []uint64) {
	for range n {
		hashes = append(hashes, e.View().Hash())
		must(e.Reset())
	}
	return hashes
}

func TestEachShuffledPassHasEveryDealOnce(t *testing.T) {
	for _, n := range []int{1, 2, 17, 64, 100} {
		c := shuffledPool(n)
		e := started(c, 1)
		first, second, other := order(e, n), order(e, n), order(started(c, 2), n)
		c.Shuffle = false
		all := slices.Sorted(slices.Values(order(started(c, 0), n)))
		for _, pass := range [][]uint64{first, second, other} {
			if !slices.Equal(slices.Sorted(slices.Values(pass)), all) {
				t.Errorf("a pass over %d deals lacks some", n)
			}
		}
		if n > 2 && (slices.Equal(first, second) || slices.Equal(first, other)) {
			t.Errorf("two passes over %d deals have one order", n)
		}
	}
}

func TestAnyDealIsAsLikelyToFollowAnyOther(t *testing.T) {
	const n, seeds = 5, 4000
	e, pairs := must(env.New(shuffledPool(n))), map[[2]uint64]int{}
	for seed := range uint64(seeds) {
		must(e.ResetSeed(seed))
		pairs[[2]uint64(order(e, 2))]++
	}
	for _, count := range pairs {
		if len(pairs) != n*(n-1) || count < 150 || count > 250 { // 200 ± 3.6 standard deviations
			t.Fatalf("the first two deals came so often: %v", pairs)
		}
	}
}

func TestSlotsWithTheirOwnSeedsSurviveCloningAndSaving(t *testing.T) {
	c := shuffledPool(30)
	v, whole := must(env.NewVector(c, 3, 1)), must(env.NewVector(c, 3, 1))
	check(t, whole.ResetSeed(8, &env.Batch{}))
	check(t, errors.Join(v.ResetAlone(0, 5), v.ResetAlone(1, 5), v.ResetSlot(1, 8)))
	restored := must(env.NewVector(c, 3, 1))
	check(t, restored.UnmarshalBinary(must(v.MarshalBinary())))
	alone, shared := order(started(c, 5), 9), order(whole.Env(1), 9)
	for name, v := range map[string]*env.Vector{"the vector": v, "its clone": v.Clone(), "the restored": restored} {
		if !slices.Equal(order(v.Env(0), 9), alone) || !slices.Equal(order(v.Env(1), 9), shared) {
			t.Errorf("%s plays other deals", name)
		}
	}
}
