package env_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

func TestCardsDecodeToTheViewWhateverTheUnseenOrder(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		for _, thoughtful := range []bool{false, true} {
			e, rng := started(env.Config{Game: g, Thoughtful: thoughtful}, 1), newRand(4)
			space := e.CardsSpace()
			// The buffers are written over, and have a value to spare that must stay.
			got, other := slices.Repeat([]uint8{99}, space.Len()+1), make([]uint8, space.Len())
			walk(e, 2000, func() {
				e.Cards(got)
				sample := e.View().Sample(rng)
				space.Write(other, &sample.View)
				v, err := space.Decode(other)
				if err != nil || v != *e.View() || !slices.Equal(got, append(other, 99)) || slices.Max(other) >= engine.CardLimit {
					t.Fatalf("%v decodes with the error %v, and should give\n%s", got, err, e.Render())
				}
			})
		}
	})
}

var clubs = must(engine.NewGame(engine.Rules{
	Name: "clubs", Decks: 1, Suits: []string{"clubs"}, Piles: []int{2, 6}, Build: engine.AnySuit, Fill: engine.FillNone, Redeals: 3,
}))

// clubsObservation returns the observation after an Ace has gone home and two cards are drawn.
func clubsObservation() []uint8 {
	e := must(env.New(env.Config{Game: clubs}))
	must(e.ResetTo(engine.Layout{Tableau: [][]engine.Card{{13, 1}, {2, 3, 4, 5, 6, 7}}, Stock: []engine.Card{9, 12, 11, 8, 10}, RedealsLeft: 3}))
	for _, m := range []engine.Move{engine.NewMove(0, engine.Foundation, 1), engine.Draw, engine.Draw} {
		must(e.Step(e.ActionSpace().Action(e.View(), m)))
	}
	return look(e).Cards
}

func TestTheLayoutOfCardsNeverChanges(t *testing.T) {
	want := slices.Concat(
		[]uint8{13}, make([]uint8, 17), []uint8{7, 6, 5, 4, 3, 2}, make([]uint8, 12),
		[]uint8{12, 9, 0, 0, 0}, make([]uint8, 5), []uint8{8, 10, 11, 0, 0}, []uint8{1}, []uint8{3})
	if got := clubsObservation(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	v := must(env.NewCardsSpace(clubs).Decode(want))
	const position = `{"tableau":[["KC"],["2C","3C","4C","5C","6C","7C"]],"waste":["9C","QC"],"stock":[],` +
		`"unseen":["8C","TC","JC"],"foundations":[["AC"]],"redeals_left":3}`
	if got := string(must(json.Marshal(v.Position()))); got != position {
		t.Errorf("the position is %s", got)
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	space := env.NewCardsSpace(clubs)
	stock, _ := space.Section(engine.Stock)
	unseen, _ := space.UnseenSection()
	for want, damage := range map[string]func(o []uint8) []uint8{
		"has 52 values, not 53": func(o []uint8) []uint8 { return o[1:] },
		"missing KC; extra ??":  func(o []uint8) []uint8 { o[0] = 200; return o },
		"gaps":                  func(o []uint8) []uint8 { o[0], o[1] = 0, o[0]; return o },
		"as a whole":            func(o []uint8) []uint8 { o[stock], o[unseen] = o[unseen], 0; return o },
		"neither built nor":     func(o []uint8) []uint8 { o[1], o[2], o[18], o[19] = o[18], o[19], 0, 0; return o },
		"redeals left":          func(o []uint8) []uint8 { o[len(o)-1] = 4; return o },
	} {
		if _, err := space.Decode(damage(clubsObservation())); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(clubsObservation())
	f.Fuzz(func(t *testing.T, observation []byte) {
		if v, err := env.NewCardsSpace(clubs).Decode(observation); err == nil {
			s := v.Sample(newRand(0))
			check(t, s.Check())
		}
	})
}

func TestTheVectorWritesCardsWithoutAllocating(t *testing.T) {
	const n, steps = 3, 4
	v := must(env.NewVector(env.Config{Game: load(thieves), MaxSteps: steps}, n, 1))
	batch, size, draws := v.NewCardsBatch(), v.Env(0).CardsSpace().Len(), make([]int, n)
	check(t, v.Reset(batch))
	ended := v.Env(1).Clone()
	for range steps {
		check(t, v.Step(draws, batch))
		must(ended.Step(env.ActionDraw))
		if !slices.Equal(batch.Cards[size:][:size], look(v.Env(1)).Cards) {
			t.Fatal("the batch does not show the slot")
		}
	}
	if !slices.Equal(batch.FinalCards[size:][:size], look(ended).Cards) || batch.Dense != nil {
		t.Error("the batch does not show the slot's last position, or has a dense tensor")
	}
	if allocs := testing.AllocsPerRun(20, func() { check(t, v.Step(draws, batch)) }); allocs > 0 {
		t.Errorf("%v allocations a step", allocs)
	}
}

func TestAResampleKnowsNoMoreThanThePlayer(t *testing.T) {
	const same = 7
	for _, name := range gamesWithStock {
		c, rng := env.Config{Game: load(name)}, newRand(5)
		a, b := started(c, 1), started(c, 2)
		dealA, dealB := twins(c.Game, same)
		must(a.ResetTo(dealA))
		must(b.ResetTo(dealB))
		for c.Game.StockSize()-a.View().Hidden() < same {
			action := pick(a, rng)
			must(a.Step(action))
			must(b.Step(action))
		}
		twin := must(a.Resample(3))
		if !look(twin).equal(look(a)) || must(twin.Deal()) == must(a.Deal()) || must(twin.Deal()) == must(must(a.Resample(4)).Deal()) {
			t.Errorf("%s: the resample shows another position, or its order is not new", name)
		}
		restored := must(env.New(c))
		check(t, restored.UnmarshalBinary(must(twin.MarshalBinary())))
		playAlike(t, restored, twin.Clone(), 1500)
		playAlike(t, twin, must(b.Resample(3)), 1500)
	}
	if _, err := must(env.New(env.Config{Game: clubs})).Resample(0); !errors.Is(err, env.ErrNeedsReset) {
		t.Errorf("before a reset the error is %v", err)
	}
}
