package bench

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/internal/nn/sparsenet"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train"
)

// prepareValue values the position after each choice with a network of td. A network's speed does
// not depend on what it has learned.
func prepareValue(ctx context.Context, game *engine.Game, _ int) (work, error) {
	var (
		views []engine.View
		tree  macro.Tree
	)
	err := visit(game, 1000, func(p *player) {
		root := tree.ResetConcrete(p.View())
		for _, next := range tree.Choices(&root) {
			views = append(views, *next.View())
		}
	})
	net, features := sparsenet.New(env.NumFeatures), make([]uint16, 0, env.MaxFeatures)
	net.Randomize(rand.New(rand.NewPCG(0, 0)))
	return repeat(ctx, func() (int, error) {
		for i := range views {
			net.Forward(env.Features(features, &views[i]))
		}
		return len(views), nil
	}), err
}

// prepareChoices does what the value agent would with a network of search.
func prepareChoices(ctx context.Context, game *engine.Game, _ int) (work, error) {
	var views []engine.View
	if err := visit(game, 1000, func(p *player) { views = append(views, *p.View()) }); err != nil {
		return nil, err
	}
	weights := poolnet.NewWeights(value.NumFeatures(), poolnet.MinWidth)
	weights.Randomize(rand.New(rand.NewPCG(0, 0)))
	judge := value.Judge{Net: value.FromWeights(weights)}
	return repeat(ctx, func() (int, error) {
		judge.Calls = 0
		for i := range views {
			root := judge.Reset(&views[i])
			for _, next := range judge.Choices(&root) {
				judge.Value(next)
			}
		}
		return judge.Calls, nil
	}), nil
}

func preparePolicy(ctx context.Context, game *engine.Game, workers int) (work, error) {
	net, err := policynet.New(game, policynet.Design{Observation: env.ObservationDense, Arch: "piles", Hidden: 32})
	if err != nil {
		return nil, err
	}
	net.Randomize(rand.New(rand.NewPCG(0, 0)))
	var inputs []policynet.Input
	err = visit(game, 256, func(p *player) {
		inputs = append(inputs, policynet.Input{Actions: p.Actions(nil)})
		net.Observe(&inputs[len(inputs)-1], p.Env)
	})
	backend := policynet.NewBackend(net, workers)
	return repeat(ctx, func() (int, error) {
		return len(inputs), backend.Forward(inputs, func(int, policynet.Output) {})
	}), err
}

// prepareTraining makes a real run without validation, which times its own rounds.
func prepareTraining(algo string) func(context.Context, *engine.Game, int) (work, error) {
	return func(ctx context.Context, game *engine.Game, workers int) (work, error) {
		rules, err := toml.Marshal(game.Rules())
		return func(d time.Duration) (sample, error) {
			dir, err := os.MkdirTemp("", "patience-bench-")
			if err != nil {
				return sample{}, err
			}
			defer func() { _ = os.RemoveAll(dir) }()
			rulesFile, run := filepath.Join(dir, "rules.toml"), filepath.Join(dir, "run")
			if err := os.WriteFile(rulesFile, rules, 0o644); err != nil {
				return sample{}, err
			}
			if _, err := train.Run(ctx, train.Options{Dir: run, Overrides: map[string]any{
				"game": rulesFile, "algo": algo, "workers": workers, "minutes": d.Minutes(),
				"validation.episodes": 0, "validation.count": 1, "test.episodes": 0,
			}}); err != nil {
				return sample{}, err
			}
			t, err := trainrun.ReadMetrics(filepath.Join(run, trainrun.MetricsFile))
			if err != nil {
				return sample{}, err
			}
			steps, seconds := t.Series(trainrun.Steps, trainrun.Seconds)
			return sample{steps[len(steps)-1] / seconds[len(steps)-1], -1}, nil
		}, err
	}
}

func prepareEvaluation(ctx context.Context, game *engine.Game, workers int) (work, error) {
	const episodes = 500
	agent, err := agents.Open(game, userfile.Shipped+"greedy")
	suites := []eval.Suite{{Game: game, Split: deals.Train, Episodes: episodes, Agents: []agents.Factory{agent}}}
	return repeat(ctx, func() (int, error) {
		_, err := eval.Run(ctx, suites, eval.Options{Workers: workers})
		return episodes, err
	}), err
}

func prepareSolver(ctx context.Context, game *engine.Game, _ int) (work, error) {
	source, err := deals.Open(game, userfile.Shipped+"shuffled", deals.Train, 0)
	next := 0
	return repeat(ctx, func() (int, error) {
		deal, err := source.Deal(next)
		if err != nil {
			return 0, err
		}
		next++
		return solver.Solve(ctx, deal, solver.Options{Nodes: 200_000}).Nodes, nil
	}), err
}
