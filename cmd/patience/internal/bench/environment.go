package bench

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// A player plays an environment uniformly at random, episode after episode.
type player struct {
	*env.Env
	rng     rand.PCG
	actions []int // those that the last step chose among
}

func newPlayer(c env.Config) (*player, error) {
	e, err := env.New(c)
	if err != nil {
		return nil, err
	}
	_, err = e.Reset()
	return &player{Env: e, actions: make([]int, 0, e.ActionSpace().Len())}, err
}

func (p *player) choose(e *env.Env) int {
	p.actions = e.Actions(p.actions[:0])
	return p.actions[p.rng.Uint64()>>32*uint64(len(p.actions))>>32]
}

// step plays an action, and begins the next episode if that ended one.
func (p *player) step() error {
	r, err := p.Step(p.choose(p.Env))
	if r.Terminated || r.Truncated {
		_, err = p.Reset()
	}
	return err
}

// visit calls f in n positions of many games played under the useful mask.
func visit(game *engine.Game, n int, f func(*player)) error {
	const stride = 7
	p, err := newPlayer(env.Config{Game: game})
	for i := 0; err == nil && i < n*stride; i++ {
		if i%stride == 0 {
			f(p)
		}
		err = p.step()
	}
	return err
}

func prepareMoves(ctx context.Context, game *engine.Game, _ int) (work, error) {
	var views []engine.View
	err := visit(game, 2000, func(p *player) { views = append(views, *p.View()) })
	moves := make([]engine.Move, 0, engine.MaxMoves)
	return repeat(ctx, func() (int, error) {
		for i := range views {
			moves = views[i].Moves(moves[:0])
		}
		return len(views), nil
	}), err
}

// A stepKind says which actions are played, and which mask and observation are written at each step.
type stepKind struct {
	actions              env.Actions
	mask                 env.Mask
	cards, dense, sparse bool
}

func prepareStep(kind stepKind) func(context.Context, *engine.Game, int) (work, error) {
	return func(ctx context.Context, game *engine.Game, _ int) (work, error) {
		p, err := newPlayer(env.Config{Game: game, Actions: kind.actions, Mask: kind.mask})
		if err != nil {
			return nil, err
		}
		mask, tensor := make([]bool, p.ActionSpace().Len()), make([]float32, p.DenseSpace().Len())
		cards, features := make([]uint8, p.CardsSpace().Len()), make([]uint16, 0, env.MaxFeatures)
		return repeat(ctx, func() (int, error) {
			const steps = 10_000
			for range steps {
				p.Mask(mask)
				if kind.cards {
					p.Cards(cards)
				}
				if kind.dense {
					p.Dense(tensor)
				}
				if kind.sparse {
					features = env.Features(features[:0], p.View())
				}
				if err := p.step(); err != nil {
					return 0, err
				}
			}
			return steps, nil
		}), nil
	}
}

// prepareVector records the actions first, since choosing them is no part of the vector's work.
func prepareVector(ctx context.Context, game *engine.Game, workers int) (work, error) {
	const envs, steps = 256, 200
	v, err := env.NewVector(env.Config{Game: game}, envs, workers)
	if err != nil {
		return nil, err
	}
	var p player
	script := make([][]int, steps)
	err = v.ResetSeed(0, &env.Batch{})
	for step := 0; err == nil && step < steps; step++ {
		for i := range envs {
			script[step] = append(script[step], p.choose(v.Env(i)))
		}
		err = v.Step(script[step], &env.Batch{})
	}
	batch := v.NewBatch()
	return repeat(ctx, func() (int, error) {
		err := v.ResetSeed(0, batch)
		for step := 0; err == nil && step < steps; step++ {
			err = v.Step(script[step], batch)
		}
		return envs * steps, err
	}), err
}

// prepareTree expands the positions of [prepareChoices] in one call, and observes their children.
func prepareTree(kind env.Observation) func(context.Context, *engine.Game, int) (work, error) {
	return func(ctx context.Context, game *engine.Game, workers int) (work, error) {
		var (
			envs            []*env.Env
			roots, children []int
			about           []env.Node
			observations    = kind.Space(game).New(0)
		)
		err := visit(game, 1000, func(p *player) { envs, roots = append(envs, p.Clone()), append(roots, len(roots)) })
		return repeat(ctx, func() (int, error) {
			tree, err := env.NewTree(envs, env.TreeOptions{Workers: workers})
			if err == nil {
				children, err = tree.Expand(children[:0], roots)
			}
			if err != nil {
				return 0, err
			}
			about = slices.Grow(about[:0], len(children))[:len(children)]
			observations.Resize(len(children))
			return len(children), tree.Observe(children, about, observations)
		}), err
	}
}
