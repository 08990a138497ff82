package env_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// One episode of random play among the useful actions.
func Example() {
	e, err := env.Make("Patience/ThievesOfEgypt-v0", env.Config{Reward: env.RewardWin})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := e.ResetSeed(1); err != nil {
		log.Fatal(err)
	}
	tensor := make([]float32, e.DenseSpace().Len())
	rng := rand.New(rand.NewPCG(1, 2))
	var actions []int
	for {
		e.Dense(tensor) // what a network would read
		actions = e.Actions(actions[:0])
		r, err := e.Step(actions[rng.IntN(len(actions))])
		if err != nil {
			log.Fatal(err)
		}
		if r.Terminated || r.Truncated {
			fmt.Println(r.Info.End, "after", r.Info.Steps, "steps, with", r.Info.Cards, "cards home")
			break
		}
	}
	// Output: stalled after 139 steps, with 13 cards home
}

// Many games at once, each playing the first action that its mask allows.
func ExampleVector() {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		log.Fatal(err)
	}
	v, err := env.NewVector(env.Config{Game: game}, 64, 0)
	if err != nil {
		log.Fatal(err)
	}
	batch := v.NewBatch()
	if err := v.ResetSeed(1, batch); err != nil {
		log.Fatal(err)
	}
	actions, width, episodes := make([]int, v.Len()), env.NewActionSpace(game).Len(), 0
	for range 200 {
		for i := range actions {
			actions[i] = slices.Index(batch.Masks[i*width:], true)
		}
		if err := v.Step(actions, batch); err != nil {
			log.Fatal(err)
		}
		for _, info := range batch.Infos {
			if info.End != env.Playing {
				episodes++
			}
		}
	}
	fmt.Println(episodes, "episodes ended")
	// Output: 64 episodes ended
}
