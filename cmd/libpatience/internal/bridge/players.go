package bridge

import (
	"errors"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/seed"
)

// players are a built-in agent for each slot, which follows its episodes.
type players struct {
	factory agents.Factory
	seats   []seat
}

type seat struct {
	agent   agents.Agent
	episode int // that the agent was last reset for
}

// act returns what an agent would do in each slot: ActionConcede where it gives up
// or the episode is over.
func (e *environments) act(r *request) ([]int, error) {
	p := e.players[r.Agent]
	if p == nil {
		factory, err := agents.Open(e.config.Game, r.Agent)
		if err != nil {
			return nil, err
		}
		if factory.Thoughtful && !e.config.Thoughtful {
			return nil, errors.New("a thoughtful agent needs a thoughtful environment")
		}
		p = &players{factory, make([]seat, e.vector.Len())}
		e.players[r.Agent] = p
	}
	actions := make([]int, len(p.seats))
	var group errgroup.Group
	for workers, w := min(runtime.GOMAXPROCS(0), len(actions)), 0; w < workers; w++ {
		group.Go(func() error {
			return guard(func() (err error) {
				for i := w; i < len(actions) && err == nil; i += workers {
					actions[i], err = p.act(i, e.vector.Env(i), e.episodes[i])
				}
				return err
			})
		})
	}
	err := group.Wait()
	return actions, err
}

func (p *players) act(slot int, e *env.Env, episode int) (int, error) {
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
		s.episode = episode
		s.agent.Reset(seed.Derive(p.factory.Seed, uint64(slot), uint64(episode)))
	}
	history, err := e.History()
	if err != nil {
		return 0, err
	}
	m := s.agent.Act(&agents.Turn{View: *e.View(), History: history, StepsLeft: e.Config().MaxSteps - e.Info().Steps})
	switch {
	case m == agents.GiveUp:
		return env.ActionConcede, nil
	case !e.View().Legal(m):
		return 0, fmt.Errorf("%s chose the illegal move %v", p.factory.Name, m)
	}
	return e.ActionSpace().Action(e.View(), m), nil
}
