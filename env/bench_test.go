package env_test

import (
	"fmt"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A chooser picks uniformly among the actions on offer, at little cost.
type chooser struct {
	state   uint64
	actions []int
}

func (c *chooser) choose(e *env.Env) int {
	c.actions = e.Actions(c.actions[:0])
	c.state = c.state*6364136223846793005 + 1442695040888963407 // Knuth's MMIX generator
	return c.actions[c.state>>32*uint64(len(c.actions))>>32]
}

// benchmarkStep times random play, with the choice of actions and the resets.
func benchmarkStep(b *testing.B, mask env.Mask, observation string) {
	for _, name := range engine.Games() {
		b.Run(name, func(b *testing.B) {
			e := started(env.Config{Game: load(name), Mask: mask}, 0)
			allowed, tensor := make([]bool, e.ActionSpace().Len()), make([]float32, e.DenseSpace().Len())
			cards := make([]uint8, e.CardsSpace().Len())
			var features []uint16
			var c chooser
			b.ReportAllocs()
			for b.Loop() {
				e.Mask(allowed)
				switch observation {
				case "dense":
					e.Dense(tensor)
				case "cards":
					e.Cards(cards)
				case "sparse":
					features = e.Features(features[:0])
				}
				if r, err := e.Step(c.choose(e)); err != nil {
					b.Fatal(err)
				} else if r.Terminated || r.Truncated {
					must(e.Reset())
				}
			}
		})
	}
}

func BenchmarkStepLegal(b *testing.B)  { benchmarkStep(b, env.MaskLegal, "") }
func BenchmarkStepUseful(b *testing.B) { benchmarkStep(b, env.MaskUseful, "") }
func BenchmarkStepDense(b *testing.B)  { benchmarkStep(b, env.MaskLegal, "dense") }
func BenchmarkStepCards(b *testing.B)  { benchmarkStep(b, env.MaskLegal, "cards") }
func BenchmarkStepSparse(b *testing.B) { benchmarkStep(b, env.MaskLegal, "sparse") }

// BenchmarkVector times steps with tensors and masks, but not the choice of actions,
// which are recorded first.
func BenchmarkVector(b *testing.B) {
	const steps = 200
	for _, n := range []int{256, 2560} {
		c := env.Config{Game: load(thieves)}
		v := must(env.NewVector(c, n, 0))
		check(b, v.Reset(&env.Batch{}))
		var (
			random chooser
			script [steps][]int
		)
		for step := range script {
			for i := range n {
				script[step] = append(script[step], random.choose(v.Env(i)))
			}
			check(b, v.Step(script[step], &env.Batch{}))
		}
		for _, run := range []struct {
			observation string
			newBatch    func(*env.Vector) *env.Batch
			workers     int
		}{
			{"dense", (*env.Vector).NewBatch, 1}, {"dense", (*env.Vector).NewBatch, 2},
			{"cards", (*env.Vector).NewCardsBatch, 1}, {"cards", (*env.Vector).NewCardsBatch, 2},
		} {
			b.Run(fmt.Sprintf("%s/envs=%d/workers=%d", run.observation, n, run.workers), func(b *testing.B) {
				v := must(env.NewVector(c, n, run.workers))
				batch := run.newBatch(v)
				for b.Loop() {
					check(b, v.ResetSeed(0, batch))
					for _, actions := range script {
						check(b, v.Step(actions, batch))
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps*n), "ns/step")
			})
		}
	}
}
