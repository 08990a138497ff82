package env_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
)

var (
	// sorted is won by t1-f, thirteen times.
	sorted = table{oneSuit, "KC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C AC"}
	// stuck has no move after t1-f twice.
	stuck = table{oneSuit, "3C QC JC TC 9C 8C 7C 6C 5C 4C KC 2C AC"}
	// dead has no move at all.
	dead = table{oneSuit, "AC QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C KC"}
	// looping has, after t1-f, only a five that can go to and fro.
	looping = table{
		engine.Rules{Decks: 2, Suits: []string{"clubs"}, Build: engine.AnySuit, Fill: engine.FillNone},
		"AC 2C 2C 3C 3C 4C 4C 5C 7C 7C 8C 6C 5C AC | 8C 9C 9C TC TC JC JC QC QC KC KC 6C",
	}
)

func TestEnds(t *testing.T) {
	for name, test := range map[string]struct {
		table  table
		config env.Config
		moves  string
		want   env.End
	}{
		"won":                     {sorted, env.Config{}, strings.Repeat("t1-f ", 13), env.Won},
		"won at the limit":        {sorted, env.Config{MaxSteps: 13}, strings.Repeat("t1-f ", 13), env.Won},
		"limit":                   {sorted, env.Config{MaxSteps: 2}, "t1-f t1-f", env.StepLimit},
		"no moves":                {stuck, env.Config{}, "t1-f t1-f", env.NoMoves},
		"no moves at the limit":   {stuck, env.Config{MaxSteps: 2}, "t1-f t1-f", env.NoMoves},
		"stalled":                 {looping, env.Config{}, "t1-f", env.Stalled},
		"legal mask never stalls": {looping, env.Config{Mask: env.MaskLegal, MaxSteps: 4}, "t1-f t1-t2 t2-t1 t1-t2", env.StepLimit},
	} {
		t.Run(name, func(t *testing.T) {
			e := test.table.env(test.config)
			results := play(e, test.moves)
			last := results[len(results)-1]
			if truncated := test.want == env.StepLimit; last.Info.End != test.want || last.Truncated != truncated || last.Terminated == truncated {
				t.Errorf("ended with %+v, want %v", last, test.want)
			}
			before := look(e)
			if _, err := e.Step(env.ActionDraw); !errors.Is(err, env.ErrNeedsReset) || !look(e).equal(before) {
				t.Errorf("a step after the end gave %v", err)
			}
			if slices.Contains(before.Mask, true) || slices.Contains(before.Legal, true) {
				t.Error("a mask allows an action after the end")
			}
		})
	}
}

func TestDeadDealIsConceded(t *testing.T) {
	e := dead.env(env.Config{})
	if got := e.Actions(nil); !slices.Equal(got, []int{env.ActionConcede}) || !look(e).Legal[env.ActionConcede] {
		t.Fatalf("offered %v", got)
	}
	if r := must(e.Step(env.ActionConcede)); !r.Terminated || r.Info != (env.Info{Steps: 1, End: env.NoMoves}) {
		t.Errorf("conceding gave %+v", r)
	}
}

func TestConcedingEndsAnyEpisodeAsLost(t *testing.T) {
	for _, c := range []env.Config{{}, {Lenient: true}, {Mask: env.MaskLegal, MaxSteps: 2}} {
		c.Game = load(thieves)
		e, restored := started(c, 1), must(env.New(c))
		must(e.Step(env.ActionDraw))
		if r := must(e.Step(env.ActionConcede)); !r.Terminated || r.Truncated || r.Info != (env.Info{Steps: 2, End: env.GaveUp}) || e.Actions(nil) != nil {
			t.Errorf("%+v: conceding gave %+v", c, r)
		}
		if check(t, restored.UnmarshalBinary(must(e.MarshalBinary()))); restored.Info() != e.Info() {
			t.Errorf("%+v: restored as %+v", c, restored.Info())
		}
	}
}

func TestStepBeforeReset(t *testing.T) {
	if _, err := must(env.New(env.Config{Game: load(thieves)})).Step(env.ActionDraw); !errors.Is(err, env.ErrNeedsReset) {
		t.Errorf("got %v", err)
	}
}

func TestNothingIsOnShowBeforeReset(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := must(env.New(env.Config{Game: g}))
		cards, mask := guarded(e.CardsSpace().Len(), 0xff, e.Cards), guarded(e.ActionSpace().Len(), true, e.LegalMask)
		tensor := guarded(e.DenseSpace().Len(), 0, e.Dense)
		if slices.Max(cards) != 0 || slices.Contains(mask, true) || !(slices.Min(tensor) == 0 && slices.Max(tensor) <= 1) {
			t.Errorf("the cards are %v, the mask %v and the tensor %v", cards, mask, tensor)
		}
	})
}

func TestLenientStepsCount(t *testing.T) {
	e := sorted.env(env.Config{Lenient: true, MaxSteps: 3})
	before := *e.View()
	if r := must(e.Step(env.ActionDraw)); *r.Observation != before || r.Info != (env.Info{Steps: 1, Illegal: true}) {
		t.Errorf("an illegal action gave %+v", r)
	}
	if play(e, "t1-f")[0].Info.Illegal {
		t.Error("a legal action is flagged")
	}
	if r := must(e.Step(env.ActionRedeal)); !r.Truncated || !r.Info.Illegal {
		t.Errorf("the third step gave %+v", r)
	}
}

func TestRewards(t *testing.T) {
	const card = 1.0 / 13
	win := strings.Repeat("t1-f ", 13)
	for name, test := range map[string]struct {
		table  table
		config env.Config
		moves  string
		want   []float64 // the last rewards
	}{
		"cards":             {sorted, env.Config{}, win, []float64{card, card}},
		"cards and bonus":   {sorted, env.Config{WinBonus: 2}, win, []float64{card, card + 2}},
		"no card":           {looping, env.Config{Mask: env.MaskLegal}, "t1-f t1-t2", []float64{1.0 / 26, 0}},
		"win":               {sorted, env.Config{Reward: env.RewardWin}, win, []float64{0, 1}},
		"loss":              {stuck, env.Config{Reward: env.RewardWin}, "t1-f t1-f", []float64{0, 0}},
		"shaped win":        {sorted, env.Config{Reward: env.RewardShaped, Gamma: 0.5}, win, []float64{(6 - 11) * card, 1 - 12*card}},
		"shaped loss":       {stuck, env.Config{Reward: env.RewardShaped, Gamma: 0.5}, "t1-f t1-f", []float64{0.5 * card, -card}},
		"shaped truncation": {sorted, env.Config{Reward: env.RewardShaped, Gamma: 0.9, MaxSteps: 2}, "t1-f t1-f", []float64{0.9 * card, 0.8 * card}},
	} {
		var got []float64
		for _, r := range play(test.table.env(test.config), test.moves) {
			got = append(got, r.Reward)
		}
		if diff := cmp.Diff(test.want, got[len(got)-len(test.want):], cmpopts.EquateApprox(0, 1e-12)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestShapingLeavesTheDiscountedReturnAlone(t *testing.T) {
	const gamma = 0.99
	e, rng := started(env.Config{Game: load(thieves), Reward: env.RewardShaped, Gamma: gamma}, 0), newRand(0)
	ends := map[bool]int{}
	for range 40 {
		var got, want float64
		for discount := 1.0; e.Info().End == env.Playing; discount *= gamma {
			r := must(e.Step(pick(e, rng)))
			if got += discount * r.Reward; r.Info.End == env.Won {
				want = discount
			}
		}
		if math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: discounted return %v, want %v", e.Info(), got, want)
		}
		ends[want > 0]++
		must(e.Reset())
	}
	if len(ends) != 2 {
		t.Errorf("want wins and losses, got %v", ends)
	}
}

func TestResetInMidEpisodeEqualsAFreshEnvironment(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		for steps := range 12 {
			used := started(env.Config{Game: g}, 9)
			walk(used, 5*steps, func() {})
			must(used.ResetSeed(5))
			playAlike(t, used, started(env.Config{Game: g}, 5), 40)
		}
	})
}

func TestSeedsNameTheSourcesDeals(t *testing.T) {
	g := load(thieves)
	e := must(env.New(env.Config{Game: g}))
	for _, seed := range []uint64{7, 0, math.MaxUint64, 0} {
		source := must(deals.Open(g, "shuffled", deals.Train, seed))
		must(e.ResetSeed(seed))
		for index := range 3 {
			if *e.View() != must(source.Deal(index)).View {
				t.Errorf("episode %d of seed %d is another deal", index, seed)
			}
			must(e.Reset())
		}
	}
}

// firstThree cuts a source down to three deals.
type firstThree struct{ deals.Source }

func (firstThree) Len() int                       { return 3 }
func (s firstThree) WithSeed(uint64) deals.Source { return s }

func TestFiniteSourceGoesRound(t *testing.T) {
	g := load(thieves)
	source := firstThree{must(deals.Open(g, "shuffled", deals.Test, 0))}
	e := started(env.Config{Game: g, Deals: source, InOrder: true}, 4)
	for _, index := range []int{1, 2, 0, 1} {
		if *e.View() != must(source.Deal(index)).View {
			t.Errorf("want deal %d", index)
		}
		must(e.Reset())
	}
}

func TestCloneReplaysLaterDealsToo(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(env.Config{Game: g, MaxSteps: 50}, 6)
		walk(e, 20, func() {})
		clone, before := e.Clone(), must(e.MarshalBinary())
		walk(e.Clone(), 200, func() {})
		if !slices.Equal(must(e.MarshalBinary()), before) {
			t.Error("playing a clone changed the original")
		}
		playAlike(t, e, clone, 200)
	})
}

func TestThoughtfulShowsTheStock(t *testing.T) {
	g := load(thieves)
	if v := started(env.Config{Game: g, Thoughtful: true}, 0).View(); len(v.KnownStock()) != g.StockSize() {
		t.Errorf("%d cards of the stock are known", len(v.KnownStock()))
	}
}

func TestIDs(t *testing.T) {
	for _, id := range env.IDs() {
		if got := env.ID(must(env.Make(id, env.Config{})).Config().Game); got != id {
			t.Errorf("%s makes %s", id, got)
		}
	}
	rules := load(thieves).Rules()
	rules.Redeals++
	if id := env.ID(must(engine.NewGame(rules))); slices.Contains(env.IDs(), id) {
		t.Errorf("other rules have the id %s", id)
	}
	if _, err := env.Make("Patience/ThievesOfEgypt-v9", env.Config{}); err == nil || !strings.Contains(err.Error(), `mean "Patience/ThievesOfEgypt-v0"`) {
		t.Errorf("an unknown version gave %v", err)
	}
}

func TestBadConfig(t *testing.T) {
	g := load(thieves)
	other := func(name string) deals.Source { return must(deals.Open(load(name), "shuffled", deals.Train, 0)) }
	for want, c := range map[string]env.Config{
		"no game":                     {},
		`did you mean "useful"`:       {Game: g, Mask: "usefl"},
		`did you mean "cards"`:        {Game: g, Reward: "card"},
		"needs gamma":                 {Game: g, Reward: env.RewardShaped},
		"gamma must be from 0 to 1":   {Game: g, Gamma: math.NaN()},
		"must be finite":              {Game: g, WinBonus: math.Inf(1)},
		"from 1 to 1000000, not -1":   {Game: g, MaxSteps: -1},
		"are not of thieves-of-egypt": {Game: g, Deals: other("thirty-nine-steps")},
		"are not of thirty-nine":      {Game: load("thirty-nine-steps-stock"), Deals: other("thirty-nine-steps-classic")},
	} {
		if _, err := env.New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
