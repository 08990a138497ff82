package env_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

func slotOf[T any](buffer []T, i, n int) []T { return buffer[i*len(buffer)/n:][:len(buffer)/n] }

// Single environments follow each slot, on the deals that the slot is promised.
// That shows too that workers do not matter, and that autoreset loses nothing.
func TestVectorEqualsSingleEnvironments(t *testing.T) {
	const n, seed = 100, 8
	c := env.Config{Game: load("thirty-nine-steps-mini"), MaxSteps: 15}
	source := must(deals.Open(c.Game, "shuffled", deals.Train, seed))
	for _, workers := range []int{1, 3} {
		v, rng := must(env.NewVector(c, n, workers)), newRand(0)
		b := v.NewBatch()
		b.Views, b.FinalViews = make([]engine.View, n), make([]engine.View, n)
		check(t, v.ResetSeed(seed, b))

		singles, episodes, dealt := make([]*env.Env, n), make([]int, n), map[engine.View]bool{}
		reset := func(i int) {
			deal := must(source.Deal(i + n*episodes[i]))
			if dealt[*must(singles[i].ResetTo(deal.Layout()))] {
				t.Fatal("a deal came twice")
			}
			dealt[deal.View] = true
			episodes[i]++
		}
		for i := range singles {
			singles[i] = must(env.New(c))
			reset(i)
		}
		actions, ends := make([]int, n), map[env.End]int{}
		for range 50 {
			for i, e := range singles {
				if s := look(e); b.Views[i] != s.View || !slices.Equal(slotOf(b.Dense, i, n), s.Dense) || !slices.Equal(slotOf(b.Masks, i, n), s.Mask) {
					t.Fatalf("slot %d shows another position", i)
				}
				actions[i] = pick(e, rng)
			}
			check(t, v.Step(actions, b))
			for i, e := range singles {
				r := must(e.Step(actions[i]))
				if got := (env.Result{r.Observation, b.Rewards[i], b.Terminated[i], b.Truncated[i], b.Infos[i]}); got != r {
					t.Fatalf("slot %d gave %+v, want %+v", i, got, r)
				}
				if ends[r.Info.End]++; r.Info.End != env.Playing {
					if b.FinalViews[i] != *e.View() || !slices.Equal(slotOf(b.FinalDense, i, n), look(e).Dense) {
						t.Fatalf("slot %d lost its final observation", i)
					}
					reset(i)
				}
			}
		}
		if ends[env.StepLimit] == 0 || ends[env.NoMoves] == 0 {
			t.Errorf("want truncations and terminations, got %v", ends)
		}
	}
}

func TestNextStepReset(t *testing.T) {
	c := env.Config{Game: load(thieves), MaxSteps: 1, NextStepReset: true}
	v, single := must(env.NewVector(c, 1, 1)), started(c, 0)
	b := v.NewBatch()
	check(t, v.ResetSeed(0, b))

	check(t, v.Step([]int{env.ActionDraw}, b))
	must(single.Step(env.ActionDraw))
	if !b.Truncated[0] || !slices.Equal(b.Dense, look(single).Dense) || slices.Index(b.Masks, true) != env.ActionConcede {
		t.Errorf("the last step gave %+v", b.Infos[0])
	}
	check(t, v.Step([]int{env.ActionConcede}, b))
	must(single.Reset())
	if b.Truncated[0] || b.Infos[0] != (env.Info{}) || !slices.Equal(b.Dense, look(single).Dense) {
		t.Errorf("the step after it gave %+v", b.Infos[0])
	}
}

func TestVectorRefusesASlotThatEndedByItself(t *testing.T) {
	v := must(env.NewVector(env.Config{Game: load(thieves), MaxSteps: 1}, 1, 1))
	check(t, v.Reset(&env.Batch{}))
	must(v.Env(0).Step(env.ActionDraw))
	if err := v.Step([]int{env.ActionDraw}, &env.Batch{}); !errors.Is(err, env.ErrNeedsReset) {
		t.Errorf("got %v", err)
	}
}

func TestVectorRefusesAndChangesNothing(t *testing.T) {
	c := env.Config{Game: load(thieves)}
	v := must(env.NewVector(c, 2, 0))
	if err := v.Step([]int{0, 0}, &env.Batch{}); !errors.Is(err, env.ErrNeedsReset) {
		t.Errorf("a step before the reset gave %v", err)
	}
	check(t, v.Reset(&env.Batch{}))
	before := must(v.MarshalBinary())
	_, tooMany := env.NewVector(c, 1<<30, 0)
	_, noWorkers := env.NewVector(c, 1, -1)
	for want, err := range map[string]error{
		"environment 1: illegal action 1 (redeal)": v.Step([]int{env.ActionDraw, env.ActionRedeal}, v.NewBatch()),
		"1 actions are given for 2":                v.Step([]int{0}, v.NewBatch()),
		"Rewards holds 3 values, not 2":            v.Step([]int{0, 0}, &env.Batch{Rewards: make([]float64, 3)}),
		"Masks holds 1 values":                     v.Reset(&env.Batch{Masks: make([]bool, 1)}),
		"environments must be from 1 to 65536":     tooMany,
		"workers must be from 1":                   noWorkers,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if !slices.Equal(must(v.MarshalBinary()), before) {
		t.Error("a refused call changed the vector")
	}
}

// unreliable fails to deal while its error is set.
type unreliable struct {
	deals.Source
	err error
}

func (s *unreliable) Deal(index int) (engine.State, error) {
	if s.err != nil {
		return engine.State{}, s.err
	}
	return s.Source.Deal(index)
}

func TestVectorGoesOnAfterFailedDeals(t *testing.T) {
	g := load(thieves)
	source := &unreliable{Source: must(deals.Open(g, "", deals.Train, 0))}
	v := must(env.NewVector(env.Config{Game: g, MaxSteps: 1, NextStepReset: true, Deals: source}, 3, 1))
	draws, out := slices.Repeat([]int{env.ActionDraw}, 3), v.NewBatch()
	check(t, v.Reset(out))
	check(t, v.Step(draws, out))

	source.err = errors.New("no deal")
	if err := v.Step(draws, out); !errors.Is(err, source.err) || !strings.HasPrefix(err.Error(), "environment 0: ") {
		t.Errorf("with every deal failing, got %v", err)
	}
	source.err = nil
	check(t, v.Step(draws, out))
	for i := range v.Len() {
		if end := v.Env(i).Info().End; end != env.Playing {
			t.Errorf("environment %d was not reset: %v", i, end)
		}
	}
}

// faulty panics at its later deals.
type faulty struct{ deals.Source }

func (s faulty) Deal(index int) (engine.State, error) {
	if index >= 100 {
		panic("fault")
	}
	return s.Source.Deal(index)
}

func TestWorkersPanicReachesTheCaller(t *testing.T) {
	g := load(thieves)
	v := must(env.NewVector(env.Config{Game: g, MaxSteps: 1, Deals: faulty{must(deals.Open(g, "", deals.Train, 0))}}, 100, 3))
	check(t, v.Reset(&env.Batch{}))
	defer func() {
		if r := recover(); r != "fault" {
			t.Errorf("recovered %v", r)
		}
	}()
	t.Error(v.Step(make([]int, 100), &env.Batch{}))
}

func TestStepsDoNotAllocate(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		v := must(env.NewVector(env.Config{Game: g, MaxSteps: 20}, 64, 2))
		b, actions, buf := v.NewBatch(), make([]int, 64), make([]int, 0, engine.MaxMoves)
		check(t, v.Reset(b))
		if n := testing.AllocsPerRun(100, func() {
			for i := range actions {
				actions[i] = v.Env(i).Actions(buf)[0]
			}
			check(t, v.Step(actions, b))
			v.Env(0).LegalMask(b.Masks)
			if r := must(v.Env(0).Step(v.Env(0).Actions(buf)[0])); r.Info.End != env.Playing {
				must(v.Env(0).Reset())
			}
		}); n > 0 {
			t.Errorf("%v allocations a step", n)
		}
	})
}
