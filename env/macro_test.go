package env_test

import (
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
)

const steps39, mini = "thirty-nine-steps", "thirty-nine-steps-mini"

// macros returns a config of macro actions, on deals that go far even under random play.
func macros(g *engine.Game) env.Config {
	c := env.Config{Game: g, Actions: env.ActionsMacro}
	if g.BuiltIn() == steps39 || g.BuiltIn() == mini {
		c.Deals = must(deals.Open(g, "winnable:medium", deals.Train, 0))
	}
	return c
}

func observe(e *env.Env, kind env.Observation) *env.Observations {
	o := kind.Space(e.Config().Game).New(1)
	e.Observe(o, 0)
	return o
}

func TestMacroEpisodesAreLegalMovesThatRepeatNoPosition(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e, undecided := started(macros(g), 1), 0
		var seen map[engine.View]bool
		walk(e, 1500, func() {
			if e.Info().Steps == 0 {
				seen = map[engine.View]bool{}
			}
			if seen[*e.View()] && e.Info().End == env.Playing {
				t.Fatalf("the episode is back at\n%v", e.View())
			}
			seen[*e.View()] = true
			s := must(e.Deal())
			for _, m := range e.Moves(nil) {
				check(t, s.Apply(m))
			}
			if s.View != *e.View() {
				t.Fatalf("the moves lead to\n%v\nand not to\n%v", s.View, e.View())
			}
			if want := float64(s.Home()) / float64(g.NumCards()); math.Abs(e.Info().Return-want) > 1e-9 {
				t.Fatalf("the return is %v with %d cards home", e.Info().Return, s.Home())
			}
			if e.Undecided() {
				undecided++
			}
		})
		if g.BuiltIn() == steps39 && undecided < 100 {
			t.Errorf("only %d positions had their suits open", undecided)
		}
	})
}

func TestMacroMaskOfADecidedPositionIsThatOfAFreshStartThere(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(macros(g), 2)
		walk(e, 600, func() {
			if e.Undecided() || e.Info().End != env.Playing || e.Actions(nil)[0] == env.ActionConcede {
				return
			}
			var fresh macro.Path
			fresh.Begin(e.View())
			var want []int
			for _, o := range fresh.Offers() {
				want = append(want, o.Action)
			}
			if slices.Sort(want); !slices.Equal(e.Actions(nil), want) {
				t.Fatalf("the mask has %v, and a fresh start %v, in\n%v", e.Actions(nil), want, e.View())
			}
		})
	})
}

func TestMacroEpisodesAreCopiedAndSavedWhole(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		c := macros(g)
		c.Lenient = true
		e, rng := started(c, 3), newRand(4)
		for round := range 6 {
			for i := 0; i < 7 && e.Info().End == env.Playing; i++ {
				must(e.Step(pick(e, rng)))
			}
			if e.Info().End == env.Playing && round%2 == 0 && !must(e.Step(e.ActionSpace().Len()-1)).Info.Illegal {
				t.Fatal("the waste has no run, yet its last action was played")
			}
			restored := must(env.New(c))
			check(t, restored.UnmarshalBinary(must(e.MarshalBinary())))
			if !slices.Equal(observe(e, env.ObservationFeatures).Tokens, observe(restored, env.ObservationFeatures).Tokens) {
				t.Fatal("the restored features differ")
			}
			before := look(e)
			playAlike(t, e.Clone(), restored, 80)
			if twin := must(e.Resample(9)); !look(twin).equal(before) || twin.Undecided() != e.Undecided() || !look(e).equal(before) {
				t.Fatal("a copy differs, or has changed the original")
			}
		}
		if err := must(env.New(env.Config{Game: g, Deals: c.Deals, Mask: env.MaskLegal, Lenient: true})).UnmarshalBinary(must(e.MarshalBinary())); err == nil {
			t.Error("an environment of ordinary actions restored macro actions")
		}
	})
}

// The fixture fixes the numbers of the macro actions, on which stored policies depend as well.
func TestSavedMacroEpisodeOpens(t *testing.T) {
	const path = "testdata/snapshot-v1-macro.json"
	g := load(steps39)
	c := env.Config{Game: g, Actions: env.ActionsMacro, Deals: must(deals.Open(g, "winnable:hard", deals.Train, 0))}
	played, restored := must(env.NewVector(c, 16, 1)), must(env.NewVector(c, 16, 1))
	check(t, played.ResetSeed(5, new(env.Batch)))
	rng, cards := newRand(6), 0
	for i := range played.Len() {
		for e := played.Env(i); e.Info().Steps < 40 && e.Info().End == env.Playing; {
			must(e.Step(pick(e, rng)))
		}
		cards += played.Env(i).Info().Cards
	}
	check(t, restored.UnmarshalBinary(must(os.ReadFile(path))))
	var sum uint64
	for i := range played.Len() {
		if !look(played.Env(i)).equal(look(restored.Env(i))) {
			t.Errorf("slot %d differs", i)
		}
		sum ^= restored.Env(i).View().Hash()
	}
	if sum != 0x2452486c8940d78e {
		t.Errorf("the positions have the hash %#x, with %d cards home", sum, cards)
	}
}

func TestMacroStepEndsAndRefusesAsAnOrdinaryOneDoes(t *testing.T) {
	c := macros(load(thieves))
	c.MaxSteps = 3
	e := started(c, 1)
	before := look(e)
	if _, err := e.Step(e.ActionSpace().Len() - 1); !errors.Is(err, env.ErrIllegalAction) || !look(e).equal(before) {
		t.Errorf("an action that is not offered gave %v", err)
	}
	if r := must(e.Clone().Step(env.ActionConcede)); r.Info.End != env.GaveUp || !r.Terminated {
		t.Errorf("conceding gave %+v", r.Info)
	}
	for step := 1; step <= 3; step++ {
		if r := must(e.Step(e.Actions(nil)[0])); r.Truncated != (step == 3) || r.Info.Steps != step {
			t.Errorf("step %d gave %+v", step, r.Info)
		}
	}
	if _, err := env.New(env.Config{Game: c.Game, Actions: "macros"}); err == nil {
		t.Error("a misspelt kind of action was taken")
	}
}

func TestFewerWaysLeaveOutActionsAndRenumberNone(t *testing.T) {
	c := macros(load(steps39))
	all := started(c, 9)
	c.Ways = 2
	few, rng, fewer := started(c, 9), newRand(1), 0
	for range 2000 {
		if few.Info().End != env.Playing {
			must(all.Reset())
			must(few.Reset())
		}
		fewer += len(all.Actions(nil)) - len(few.Actions(nil))
		action := pick(few, rng)
		if must(all.Step(action)).Info != must(few.Step(action)).Info || *all.View() != *few.View() {
			t.Fatalf("%s means something else with fewer ways", few.ActionSpace().Name(action))
		}
	}
	if fewer < 100 {
		t.Errorf("only %d actions were left out", fewer)
	}
}

func TestMacroVectorDoesNotDependOnItsWorkers(t *testing.T) {
	g := load(steps39)
	space := env.ObservationFeatures.Space(g)
	one, many := must(env.NewVector(macros(g), 96, 1)), must(env.NewVector(macros(g), 96, 3))
	a, b, rng := one.NewBatchOf(space), many.NewBatchOf(space), newRand(1)
	check(t, errors.Join(one.ResetSeed(1, a), many.ResetSeed(1, b)))
	actions := make([]int, one.Len())
	for step := range 60 {
		for i := range actions {
			actions[i] = pick(one.Env(i), rng)
		}
		check(t, errors.Join(many.Step(actions, b), one.Step(actions, a)))
		if !slices.Equal(a.Observations.Tokens, b.Observations.Tokens) || !slices.Equal(a.FinalObservations.Tokens, b.FinalObservations.Tokens) ||
			!slices.Equal(a.Masks, b.Masks) || !slices.Equal(a.Rewards, b.Rewards) {
			t.Fatalf("step %d differs", step)
		}
	}
	if err := one.Observe(&env.Batch{Observations: env.ObservationCards.Space(load(thieves)).New(96)}); err == nil {
		t.Error("it wrote into the observations of another game")
	}
}

func TestActionsOfFollowsEpisodesOfEitherKind(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		for _, kind := range []env.Actions{env.ActionsMacro, env.ActionsOrdinary} {
			c, whole := macros(g), 0
			c.Actions = kind
			player, rng := started(c, 7), newRand(8)
			const games = 30
			for range games {
				for player.Info().End == env.Playing {
					must(player.Step(pick(player, rng)))
				}
				e := must(env.New(macros(g)))
				start := must(player.Deal())
				must(e.ResetTo(start.Layout()))
				actions, ok, err := e.ActionsOf(player.Moves(nil))
				check(t, err)
				for _, action := range actions {
					must(e.Step(action))
				}
				if ok {
					whole++
					if e.Info().Cards < player.Info().Cards {
						t.Fatalf("%d cards went home, and %d in the moves", e.Info().Cards, player.Info().Cards)
					}
				}
				must(player.Reset())
			}
			if t.Log(kind, whole); whole < games*2/3 {
				t.Errorf("of %d games of %s actions, it followed only %d to the end", games, kind, whole)
			}
		}
	})
}
