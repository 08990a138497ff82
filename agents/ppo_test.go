package agents

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/model"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func untrained(t *testing.T, game *engine.Game, arch, observation string) *model.Model {
	t.Helper()
	net, err := policynet.New(game, policynet.Design{Observation: env.Observation(observation), Arch: arch, Hidden: 16})
	ok(t, err)
	net.Randomize(rand.New(rand.NewPCG(1, 2)))
	m := net.Model()
	m.RulesHash = game.Hash()
	return m
}

// Random weights like masked moves as well as any, so only the mask keeps them out.
func TestPPOPlaysItsLikeliestMoveUnderTheMask(t *testing.T) {
	game, err := engine.Load("thieves-of-egypt")
	ok(t, err)
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	ok(t, err)
	for i, arch := range [][2]string{{"piles", "dense"}, {"flat", "dense"}, {"piles", "cards"}} {
		f, err := playPPO(game, untrained(t, game, arch[0], arch[1]), newOptions())
		ok(t, err)
		state, err := source.Deal(i)
		ok(t, err)
		agent, episode, choices := f.New().(Explainer), Episode{State: state, StepsLeft: env.DefaultMaxSteps}, 0
		for {
			turn := episode.Turn(new(Turn))
			useful, move := turn.Useful(nil), agent.Act(turn)
			why, sum := agent.Explain(), 0.0
			if !slices.Equal(why.Moves, useful) || (move == GiveUp) != (len(useful) == 0) {
				t.Fatalf("%s: it chose %v among %v, but the mask allows %v", arch, move, why.Moves, useful)
			}
			if move == GiveUp {
				break
			}
			for _, p := range why.Scores {
				sum += p
			}
			if math.Abs(sum-1) > 1e-5 || why.Scores[slices.Index(useful, move)] != slices.Max(why.Scores) {
				t.Fatalf("%s: it chose %v, but explains %+v", arch, move, why)
			}
			choices += min(1, len(useful)-1)
			ok(t, episode.Apply(move))
		}
		if choices == 0 {
			t.Errorf("%s: it never had a choice", arch)
		}
	}
}

// A change to the tensor or the network that left the files loading would show here.
func TestShippedPPOModelsStillWin(t *testing.T) {
	const games = 20
	for name, spec := range map[string]string{
		"thieves-of-egypt": "shuffled", "thirty-nine-steps": "winnable:easy", "thirty-nine-steps-classic": "shuffled",
	} {
		game, err := engine.Load(name)
		ok(t, err)
		source, err := deals.Open(game, spec, deals.Validation, 0)
		ok(t, err)
		f, err := Open(game, "ppo")
		ok(t, err)
		agent, wins := f.New(), 0
		for i := range games {
			state, err := source.Deal(i)
			ok(t, err)
			episode := Episode{State: state, StepsLeft: env.DefaultMaxSteps}
			_, err = episode.Play(agent, nil)
			ok(t, err)
			if episode.State.Won() {
				wins++
			}
		}
		if wins < games/2 || f.Model.Teacher != "" || f.Model.Split != string(deals.Train) {
			t.Errorf("%s: it won %d of %d, and was trained as %+v", name, wins, games, f.Model)
		}
	}
}
