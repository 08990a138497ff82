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
	return env.Config{Game: game, Deals: must(deals.Pool(must(deals.Open(game, "shuffled", deals.Train, 0)), n))}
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
		c.InOrder = true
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

func TestOnlyASeedOrShuffleTakesAFiniteSourceOutOfOrder(t *testing.T) {
	indexes := func(c env.Config, seed *uint64) (all []int) {
		e := must(env.New(c))
		if must(e.Reset()); seed != nil {
			must(e.ResetSeed(*seed))
		}
		for range 4 {
			if want := must(c.Deals.Deal(e.DealIndex())); want != must(e.Deal()) {
				t.Errorf("the deal is not that at index %d", e.DealIndex())
			}
			all = append(all, e.DealIndex())
			must(e.Reset())
		}
		return all
	}
	plain, shuffled, inOrder := shuffledPool(100), shuffledPool(100), shuffledPool(100)
	shuffled.Shuffle, inOrder.InOrder = true, true
	for _, c := range [][2][]int{
		{indexes(plain, nil), {0, 1, 2, 3}},
		{indexes(inOrder, new(uint64(198))), {98, 99, 0, 1}},
		{indexes(shuffled, nil), indexes(plain, new(uint64(0)))},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

// A stored environment that does not say that its seed shuffled its deals has them in order.
func TestAnEnvironmentSavedInOrderGoesOnSo(t *testing.T) {
	c := shuffledPool(30)
	restored := must(env.New(c))
	c.InOrder = true
	saved := started(c, 7)
	check(t, restored.UnmarshalBinary(must(saved.MarshalBinary())))
	if !slices.Equal(order(restored, 9), order(saved, 9)) {
		t.Error("it plays other deals")
	}
}

func TestJoinedEnvironmentsPlayAsTheyWouldAlone(t *testing.T) {
	c := env.Config{Game: load(thieves), MaxSteps: 3}
	envs, alone := []*env.Env{started(c, 1), started(c, 5)}, started(c, 5)
	v := must(env.Join(envs, 1))
	for range 7 {
		check(t, v.Step([]int{env.ActionDraw, env.ActionDraw}, &env.Batch{}))
		if must(alone.Step(env.ActionDraw)).Truncated {
			must(alone.Reset())
		}
		if *envs[1].View() != *alone.View() {
			t.Fatal("the second plays otherwise")
		}
	}
	for _, other := range []*env.Env{alone, started(env.Config{Game: load("thirty-nine-steps")}, 1)} {
		if _, err := env.Join([]*env.Env{alone, other}, 1); err == nil {
			t.Error("a repeat, or another game, was joined")
		}
	}
}
