package bridge

import (
	"cmp"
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

type actRequest struct {
	// Agent is a spec, and Player the caller's number for the object that holds it. Players, if
	// given, lists all such objects that still exist.
	Agent   string `json:"agent"`
	Player  int    `json:"player"`
	Players []int  `json:"players"`
	// MaxSteps, unless it is 0, is the step limit of a wrapper.
	MaxSteps int `json:"max_steps"`
}

// player returns the players of a request. Each of the caller's objects opens its agent anew, since
// its files may have changed. If they have not, it goes on with the games of the others.
func (e *environments) player(r *actRequest) (*players, error) {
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
	if e.config.Mask == env.MaskUseful && f.Mask != env.MaskUseful && !f.KeepsToUseful {
		return nil, errNeedsLegal(f.Name + " plays")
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
func (e *environments) act(c call, r *actRequest) (any, error) {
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
					actions[i], err = p.act(c.ctx, e, i, r.MaxSteps)
				}
				return err
			})
		})
	}
	return actions, group.Wait()
}

// act returns the action for one slot. Unless limit is 0, a wrapper ends its episode after so many steps.
func (p *players) act(ctx context.Context, all *environments, slot, limit int) (int, error) {
	e, episode := all.vector.Env(slot), all.episodes[slot]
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
		s.episode = episode
		s.agent.Reset((&runs.Agent{Seed: p.factory.Seed}).EpisodeSeed(all.dealIndex(slot)))
	}
	history, err := e.History()
	if err != nil {
		return 0, err
	}
	m := agents.WithContext(ctx, s.agent).Act(&agents.Turn{View: *e.View(), History: history, StepsLeft: stepsLeft(e, limit)})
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

// stepsLeft returns the steps that e's limit still allows, and a wrapper's unless that is 0.
func stepsLeft(e *env.Env, limit int) int {
	own := e.Config().MaxSteps
	return max(0, min(own, cmp.Or(limit, own))-e.Info().Steps)
}
