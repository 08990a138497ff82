// Trace plays each game through the Go environment, and prints what it saw for the
// Python tests to repeat.
package main

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"log"
	"math/rand/v2"
	"os"

	"github.com/patience/patience/env"
)

type step struct {
	Action                int
	Dense                 uint32 // a checksum
	Allowed               []int
	Reward                float64
	Terminated, Truncated bool
}

func must[T any](x T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return x
}

func main() {
	const seed = uint64(1<<63 + 5)
	for _, id := range env.IDs() {
		e := must(env.Make(id, env.Config{Reward: env.RewardShaped, Gamma: 0.99, MaxSteps: 100}))
		must(e.ResetSeed(seed))
		rng, tensor := rand.New(rand.NewPCG(1, 2)), make([]float32, e.DenseSpace().Len())
		steps := make([]step, 500)
		for i := range steps {
			allowed := e.Actions(nil)
			action := allowed[rng.IntN(len(allowed))]
			r := must(e.Step(action))
			e.Dense(tensor)
			sum := crc32.ChecksumIEEE(must(binary.Append(nil, binary.NativeEndian, tensor)))
			steps[i] = step{action, sum, e.Actions([]int{}), r.Reward, r.Terminated, r.Truncated}
			if r.Terminated || r.Truncated {
				must(e.Reset())
			}
		}
		must(os.Stdout.Write(append(must(json.Marshal(map[string]any{"ID": id, "Seed": seed, "Steps": steps})), '\n')))
	}
}
