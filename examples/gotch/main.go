//go:build torch

// Gotch trains a value network for Thirty Nine Steps from random weights, and then has it guide the planner.
// Each round plays some deals down a tree, always to the child that the network scores highest, and
// fits the network to the λ-returns of the positions that it chose.
package main

import (
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval"
)

const roundDeals, lambda, rate, minibatch = 64, 0.5, 0.002, 256

func must[T any](x T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return x
}

func rowsOf(o *env.Observations) [][]int32 {
	return slices.Collect(slices.Chunk(o.Tokens, o.Space.Len()))
}

// A sample is a position that was chosen, after that at the index before, or -1.
type sample struct {
	tokens        []int32
	score, target float32
	before        int
}

// play plays out every root, and returns the positions that were chosen with their λ-returns.
func play(net *network, tree *env.Tree) (samples []sample) {
	nodes, sampleOf, observations := []int{}, map[int]int{}, net.space.New(0)
	for root := range tree.NumRoots() {
		nodes, sampleOf[root] = append(nodes, root), -1
	}
	for children := must(tree.Expand(nil, nodes)); len(children) > 0; children = must(tree.Expand(nil, nodes)) {
		about := make([]env.Node, len(children))
		observations.Resize(len(children))
		must(0, tree.Observe(children, about, observations))
		rows, best := rowsOf(observations), 0
		scores := net.forward(rows).Float64Values(true)
		nodes = nil
		for i, child := range about {
			if about[best].Parent != child.Parent || scores[i] > scores[best] {
				best = i
			}
			if i+1 < len(about) && about[i+1].Parent == child.Parent {
				continue
			}
			// Wins are rare, so cards that get home or out of the way count as well.
			final := float32(2*about[best].Cards+about[best].Loose) / float32(tree.Game().NumCards())
			if about[best].Won {
				final++
			}
			nodes, sampleOf[children[best]] = append(nodes, children[best]), len(samples)
			samples = append(samples, sample{slices.Clone(rows[best]), float32(scores[best]), final, sampleOf[child.Parent]})
		}
	}
	for i := len(samples) - 1; i >= 0; i-- {
		if s := samples[i]; s.before >= 0 {
			samples[s.before].target = (1-lambda)*s.score + lambda*s.target
		}
	}
	return samples
}

func train(game *engine.Game, budget time.Duration) *network {
	net, rng := newNetwork(env.ObservationFeatures.Space(game)), rand.New(rand.NewPCG(0, 0))
	optimizer := must(nn.DefaultAdamConfig().Build(net.weights, rate))
	e := must(env.New(env.Config{Game: game, Mask: env.MaskLegal, Deals: must(deals.Open(game, "screened", deals.Train, 0))}))
	for began := time.Now(); time.Since(began) < budget; {
		var roots []*env.Env
		for range roundDeals {
			must(e.Reset())
			roots = append(roots, e.Clone())
		}
		samples := play(net, must(env.NewTree(roots, env.TreeOptions{Ways: 2})))
		rng.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		optimizer.SetLR(rate * max(0, 1-time.Since(began).Seconds()/budget.Seconds()))
		for batch := range slices.Chunk(samples, minibatch) {
			var rows [][]int32
			var targets []float32
			for _, s := range batch {
				rows, targets = append(rows, s.tokens), append(targets, s.target)
			}
			const mean = 1 // the loss's reduction
			wanted := ts.MustOfSlice(targets)
			loss := net.forward(rows).MustMseLoss(wanted, mean, true)
			optimizer.MustBackwardStep(loss)
			drop(wanted, loss)
		}
	}
	return net
}

func main() {
	budget := flag.Duration("time", 5*time.Minute, "how long to train")
	episodes := flag.Int("episodes", 2000, "the deals to play; the planner plays a tenth")
	split := flag.String("split", "test", "their split")
	flag.Parse()
	game := must(engine.Load("thirty-nine-steps"))
	net := train(game, *budget)
	for _, spec := range []string{"value", "planner"} {
		suite := eval.Suite{
			Game: game, Deals: "screened", Split: deals.Split(*split), Episodes: max(*episodes, 1),
			Agents: []agents.Factory{must(agents.OpenGuided(game, spec, net))},
		}
		must(0, must(eval.Run(context.Background(), []eval.Suite{suite}, eval.Options{})).Write(os.Stdout, "table"))
		*episodes /= 10
	}
}
