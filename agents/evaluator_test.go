package agents

import (
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/model"
)

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

type evaluatorFunc func(*value.Batch) ([]value.Value, error)

func (f evaluatorFunc) Evaluate(b *value.Batch) ([]value.Value, error) { return f(b) }

// withWays is an evaluator that was trained with so many ways to freeze cards.
type withWays struct {
	value.Evaluator
	ways int
}

func (w withWays) Ways() int { return w.ways }

// scaled is a game's shipped network as a stranger's would be: it gives only scores, on a scale of its own.
func scaled(g *engine.Game, scale float32) evaluatorFunc {
	net := must(value.Shipped(g))
	return func(b *value.Batch) (scores []value.Value, err error) {
		values, err := net.Evaluate(b)
		for _, v := range values {
			scores = append(scores, value.Scored(scale*v.Score()))
		}
		return scores, err
	}
}

func start(g *engine.Game, index int) Episode {
	source := must(deals.Open(g, "screened", deals.Validation, 0))
	return Episode{State: must(source.Deal(index)), StepsLeft: env.DefaultMaxSteps}
}

func playOut(f Factory, e Episode) (Episode, []engine.Move, error) {
	agent := f.New()
	agent.Reset(1)
	moves, err := e.Play(agent, nil)
	return e, moves, err
}

func TestValuePlaysTheSameGamesWithItsNetworkAsAnEvaluator(t *testing.T) {
	for _, name := range engine.Games() {
		g := must(engine.Load(name))
		own, guided := must(Open(g, "value")), must(OpenGuided(g, "value", withWays{scaled(g, 64), must(value.Shipped(g)).Ways()}))
		for i := range 6 {
			_, want, _ := playOut(own, start(g, i))
			if _, got, err := playOut(guided, start(g, i)); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s, deal %d: %d moves and the error %v, against %d moves", name, i, len(got), err, len(want))
			}
		}
		if guided.Name == own.Name || guided.Model != nil || guided.Options["network"] == "" {
			t.Errorf("a table would take %+v for the shipped agent", guided)
		}
	}
}

func TestValueOffersANetworkTheWaysThatItWasTrainedWith(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps"))
	m := must(model.Decode(models.File("value", g)))
	games := map[int][]engine.Move{}
	for _, m.Ways = range []int{0, 1} {
		_, games[m.Ways], _ = playOut(must(FromModel(g, must(m.Encode()))), start(g, 0))
		if _, got, _ := playOut(must(OpenGuided(g, "value", withWays{scaled(g, 1), m.Ways})), start(g, 0)); !slices.Equal(got, games[m.Ways]) {
			t.Errorf("with %d ways, the model and the evaluator play different games", m.Ways)
		}
	}
	if slices.Equal(games[0], games[1]) {
		t.Error("the model plays the same game with one way as with all")
	}
}

func TestAnEvaluatorGuidesThePlannerInBatches(t *testing.T) {
	g := must(engine.Load("thirty-nine-steps-classic"))
	var largest atomic.Int64
	good, bad := scaled(g, 1), scaled(g, -1)
	wins := func(net evaluatorFunc) (n int) {
		f := must(OpenGuided(g, "planner:budget=15", evaluatorFunc(func(b *value.Batch) ([]value.Value, error) {
			largest.Store(max(largest.Load(), int64(b.Len())))
			return net(b)
		})))
		for i := range 10 {
			end, _, err := playOut(f, start(g, i))
			if ok(t, err); end.State.Won() {
				n++
			}
		}
		return n
	}
	// With the shipped network in the solver's stage, the bad one would win as much.
	if with, against := wins(good), wins(bad); with < 9 || against > 0 || largest.Load() < 40 {
		t.Errorf("it won %d, and %d with the scores reversed, in batches of up to %d", with, against, largest.Load())
	}
}

func TestABatchShowsItsPositionsInEveryObservation(t *testing.T) {
	for _, name := range []string{"thieves-of-egypt", "thirty-nine-steps-stock"} {
		g, seen := must(engine.Load(name)), 0
		space := env.ObservationCards.Space(g)
		_, _, err := playOut(must(OpenGuided(g, "value", evaluatorFunc(func(b *value.Batch) (values []value.Value, err error) {
			tokens := slices.Clone(b.Observe(env.ObservationFeatures.Space(g)).Tokens)
			got, want := b.Observe(space), space.New(b.Len())
			for i := range b.Len() {
				want.Write(i, b.View(i))
				home := int(tokens[i*len(tokens)/b.Len()]) - env.TokenHome
				if seen, values = seen+1, append(values, value.Scored(float32(home))); home != b.View(i).Home() {
					t.Errorf("%s: the features have %d cards home in\n%v", name, home, b.View(i))
				}
			}
			if !slices.Equal(got.Cards, want.Cards) {
				t.Errorf("%s: the cards are not those of the views", name)
			}
			return values, nil
		}))), start(g, 0))
		if err != nil || seen < 100 {
			t.Errorf("%s: %d positions, and the error %v", name, seen, err)
		}
	}
}

func TestABadEvaluatorIsAnErrorAndNoLoss(t *testing.T) {
	errBroken := errors.New("out of memory")
	for _, name := range []string{"thieves-of-egypt", "thirty-nine-steps"} {
		g := must(engine.Load(name))
		for want, spoil := range map[string]func([]value.Value) ([]value.Value, error){
			"out of memory":       func([]value.Value) ([]value.Value, error) { return nil, errBroken },
			"the value NaN":       func(v []value.Value) ([]value.Value, error) { v[0].Cards = float32(math.NaN()); return v, nil },
			"the value -Inf":      func(v []value.Value) ([]value.Value, error) { v[0].Cards = float32(math.Inf(-1)); return v, nil },
			"values for":          func(v []value.Value) ([]value.Value, error) { return v[1:], nil },
			"the chance of a win": func(v []value.Value) ([]value.Value, error) { v[0].Win = 2; return v, nil },
		} {
			calls, good := 0, scaled(g, 1)
			net := evaluatorFunc(func(b *value.Batch) ([]value.Value, error) {
				values, _ := good(b)
				if calls++; calls == 9 {
					return spoil(values)
				}
				return values, nil
			})
			for _, spec := range []string{"value", "planner:budget=5"} {
				calls = 0
				agent, e := must(OpenGuided(g, spec, net)).New(), start(g, 1)
				agent.Reset(0)
				if _, err := e.Play(WithContext(t.Context(), agent), nil); err == nil || !strings.Contains(err.Error(), want) || calls != 9 {
					t.Errorf("%s, %s: after %d calls, got %v, want %q", name, spec, calls, err, want)
				}
				agent.Reset(0)
				if _, err := Act(agent, new(start(g, 1)).Turn(new(Turn))); err != nil {
					t.Errorf("%s, %s: the next game has the error %v", name, spec, err)
				}
			}
			calls = 0
			if r := solver.SolveWith(t.Context(), start(g, 1).State, solver.Options{}, net); r.Err == nil || r.Verdict != solver.Unknown {
				t.Errorf("%s: the solver gave %+v", name, r)
			}
		}
	}
}

func TestOnlyTheSearchesTakeAnEvaluator(t *testing.T) {
	g := must(engine.Load("thieves-of-egypt"))
	for spec, want := range map[string]string{"greedy": "takes no network", "ppo": "takes no network", "value:model=x": "both"} {
		if _, err := OpenGuided(g, spec, scaled(g, 1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestARegisteredModelGuidesValueAndThePlanner(t *testing.T) {
	g, path := must(engine.Load("thirty-nine-steps-mini")), filepath.Join(t.TempDir(), "m.safetensors")
	var calls atomic.Int64
	ok(t, RegisterEvaluator("scaled", 1, func(g *engine.Game, m *model.Model) (value.Evaluator, error) {
		net := scaled(g, m.Tensors[0].Data[0])
		return evaluatorFunc(func(b *value.Batch) ([]value.Value, error) { calls.Add(1); return net(b) }), nil
	}))
	m := model.Model{Info: model.Info{Algo: "scaled", RulesHash: g.Hash()}, Tensors: []model.Tensor{{Name: "scale", Shape: []int{1}, Data: []float32{2}}}}
	ok(t, m.WriteFile(path))
	for _, spec := range []string{path, "value:model=" + path, "planner:model=" + path} {
		calls.Store(0)
		f := must(Open(g, spec))
		if end, _, err := playOut(f, start(g, 0)); err != nil || !end.State.Won() || calls.Load() == 0 || f.Model.Algo != "scaled" {
			t.Errorf("%s: after %d calls, %d cards are home, with the error %v", spec, calls.Load(), end.State.Home(), err)
		}
	}
	agent := must(Open(g, path)).New().(Explainer)
	if agent.Act(new(start(g, 0)).Turn(new(Turn))); agent.Explain().Measure != "score" {
		t.Errorf("scores are explained as %+v", agent.Explain())
	}
}

// drive plays a deal with macro actions.
func drive(t *testing.T, g *engine.Game, index int, choose func(*env.Env) int) env.Info {
	e := must(env.New(env.Config{Game: g, Actions: env.ActionsMacro}))
	must(e.ResetTo(new(start(g, index).State).Layout()))
	for e.Info().End == env.Playing {
		must(e.Step(choose(e)))
	}
	return e.Info()
}

func TestADriverWinsWithMacroActionsWhatItsAgentWins(t *testing.T) {
	for _, name := range engine.Games() {
		g, own, driven := must(engine.Load(name)), 0, 0
		f := must(Open(g, "value"))
		for i := range 30 {
			end, _, _ := playOut(f, start(g, i))
			d := Driver{Agent: f.New()}
			d.Reset(1)
			info := drive(t, g, i, func(e *env.Env) int {
				action := must(d.Action(e, 0))
				if again := must(d.Action(e, 0)); again != action {
					t.Fatalf("%s: asked twice, it gave %d and %d", name, action, again)
				}
				return action
			})
			if end.State.Won() {
				own++
			}
			if info.End == env.Won {
				driven++
			}
		}
		if own == 0 || driven < own-1 {
			t.Errorf("%s: the agent won %d, and its driver %d", name, own, driven)
		}
	}
}

func TestAPolicyOfMacroActionsPlaysAsItDoesInTheEnvironment(t *testing.T) {
	for _, name := range engine.Games() {
		g := must(engine.Load(name))
		for _, d := range []policynet.Design{
			{Observation: env.ObservationCards, Actions: env.ActionsMacro, Arch: "piles", Hidden: 8},
			{Observation: env.ObservationFeatures, Actions: env.ActionsMacro, Arch: policynet.Afterstates, Hidden: 8},
		} {
			net := must(policynet.New(g, d))
			net.Randomize(rand.New(rand.NewPCG(1, 2)))
			f, p := must(playPPO(g, net.Model(), newOptions())), newPolicy(net)
			for i := range 8 {
				info := drive(t, g, i, func(e *env.Env) int {
					p.input[0].Actions = e.Actions(nil)
					net.Observe(&p.input[0], e)
					return p.input[0].Actions[p.likeliest()]
				})
				if end, _, err := playOut(f, start(g, i)); err != nil || end.State.Home() != info.Cards && end.StepsLeft > 0 {
					t.Errorf("%s, %v, deal %d: %d cards against %d, with the error %v", name, d, i, end.State.Home(), info.Cards, err)
				}
			}
		}
	}
}
