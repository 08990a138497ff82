// Policy prints what a PPO model's network gives in Go along some random games, for the Python
// tests to repeat. Its arguments are the game and the model.
package main

import (
	"encoding/json"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/model"
)

type step struct {
	Action int
	Logits []float32
	Value  float32
}

func must[T any](x T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return x
}

func main() {
	game := must(engine.Load(os.Args[1]))
	net := must(policynet.Load(game, must(model.ReadFile(os.Args[2]))))
	e := must(env.New(env.Config{Game: game, Actions: net.Actions, Mask: env.MaskLegal, MaxSteps: 400}))
	backend, rng := policynet.NewBackend(net, 1), rand.New(rand.NewPCG(1, 2))
	must(e.ResetSeed(1))
	steps := make([]step, 1500)
	for i := range steps {
		s, in := &steps[i], policynet.Input{Actions: e.Actions(nil)}
		net.Observe(&in, e)
		must(0, backend.Forward([]policynet.Input{in}, func(_ int, out policynet.Output) {
			s.Logits, s.Value = slices.Clone(out.Logits), out.Value
		}))
		s.Action = in.Actions[rng.IntN(len(in.Actions))]
		if must(e.Step(s.Action)).Info.End != env.Playing {
			must(e.Reset())
		}
	}
	must(0, json.NewEncoder(os.Stdout).Encode(steps))
}
