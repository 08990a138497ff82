package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval/runs"
)

// players are a built-in agent for each slot, which follows its episodes.
type players struct {
	spec    string
	factory agents.Factory
	seats   []seat
}

type seat struct {
	agent   agents.Agent
	episode int // that the agent was last reset for
}

// player returns the players of a request. Each of the caller's objects opens its agent anew, since
// its files may have changed. If they have not, it goes on with the games of the others.
func (e *environments) player(r *request) (*players, error) {
	if p := e.players[r.Player]; p != nil && p.spec == r.Agent {
		return p, nil
	}
	f, err := agents.Open(e.config.Game, r.Agent)
	if err != nil {
		return nil, err
	}
	if f.Thoughtful && !e.config.Thoughtful {
		return nil, errors.New("a thoughtful agent needs a thoughtful environment")
	}
	p := &players{r.Agent, f, make([]seat, e.vector.Len())}
	for _, other := range e.players {
		if other.spec == p.spec && maps.Equal(other.factory.Options, f.Options) && reflect.DeepEqual(other.factory.Model, f.Model) {
			p = other
		}
	}
	// Those of other specs stay, for a caller who makes an object anew for every move.
	maps.DeleteFunc(e.players, func(number int, other *players) bool {
		return r.Players != nil && !slices.Contains(r.Players, number) && other.spec == p.spec
	})
	e.players[r.Player] = p
	return p, nil
}

// act returns what an agent would do in each slot: ActionConcede where it gives up
// or the episode is over.
func (e *environments) act(ctx context.Context, r *request) ([]int, error) {
	p, err := e.player(r)
	if err != nil {
		return nil, err
	}
	actions := make([]int, len(p.seats))
	var group errgroup.Group
	for workers, w := min(runtime.GOMAXPROCS(0), len(actions)), 0; w < workers; w++ {
		group.Go(func() error {
			return guard(func() (err error) {
				for i := w; i < len(actions) && err == nil; i += workers {
					actions[i], err = p.act(ctx, i, e.vector.Env(i), e.episodes[i])
				}
				return err
			})
		})
	}
	return actions, group.Wait()
}

func (p *players) act(ctx context.Context, slot int, e *env.Env, episode int) (int, error) {
	if episode == 0 {
		return 0, env.ErrNeedsReset
	}
	if e.Info().End != env.Playing || !e.View().CanMove() {
		return env.ActionConcede, nil
	}
	s := &p.seats[slot]
	if s.agent == nil {
		s.agent = p.factory.New()
	}
	if s.episode != episode {
		// As in an evaluation, the seed is that of the deal's place, whatever was played before.
		index := e.DealIndex()
		if s.episode = episode; index < 0 {
			index = slot
		}
		s.agent.Reset((&runs.Agent{Seed: p.factory.Seed}).EpisodeSeed(index))
	}
	history, err := e.History()
	if err != nil {
		return 0, err
	}
	m := agents.WithContext(ctx, s.agent).Act(&agents.Turn{View: *e.View(), History: history, StepsLeft: e.Config().MaxSteps - e.Info().Steps})
	switch {
	case ctx.Err() != nil:
		s.episode = 0 // so that the agent is reset
		return 0, ctx.Err()
	case m == agents.GiveUp:
		return env.ActionConcede, nil
	case !e.View().Legal(m):
		return 0, fmt.Errorf("%s chose the illegal move %v", p.factory.Name, m)
	}
	return e.ActionSpace().Action(e.View(), m), nil
}
