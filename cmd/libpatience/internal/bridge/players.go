package bridge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval/runs"
)

// agentSettings name a built-in agent, which the caller's network may guide.
type agentSettings struct {
	Agent string `json:"agent"`
	guidanceSettings
}

// open returns the agent's factory. If it has a network, that is the guest.
func (s *agentSettings) open(game *engine.Game, g *guest) (agents.Factory, error) {
	if s.Network == "" {
		return agents.Open(game, s.Agent)
	}
	g.ways = s.NetworkWays
	return agents.OpenGuided(game, s.Agent, g)
}

// A player is an agent, and its way to the caller's network.
type player struct {
	guest
	agent agents.Agent
}

// sit returns the agent, ready to play in a seat. The factory is the one that the settings opened.
func (p *player) sit(at *seat, game *engine.Game, s *agentSettings, f agents.Factory) (_ agents.Agent, err error) {
	if p.seat = at; p.agent == nil {
		if s.Network != "" {
			if f, err = s.open(game, &p.guest); err != nil {
				return nil, err
			}
		}
		p.agent = f.New()
	}
	return agents.WithContext(at.ctx, p.agent), nil
}

// players are a built-in agent for each slot, which follows its episodes.
type players struct {
	agentSettings
	factory agents.Factory
	slots   []slotPlayer
}

type slotPlayer struct {
	player
	driver  agents.Driver
	episode int // that the agent was last reset for
}

type actRequest struct {
	agentSettings
	// Player is the caller's number for the object that holds the agent. Players, if given, lists all
	// such objects that still exist.
	Player  int   `json:"player"`
	Players []int `json:"players"`
	// MaxSteps, unless it is 0, is the step limit of a wrapper.
	MaxSteps int `json:"max_steps"`
}

// player returns the players of a request. Each of the caller's objects opens its agent anew, since
// its files may have changed. If they have not, and it has no network, it goes on with the games of the others.
func (e *environments) player(r *actRequest) (*players, error) {
	if p := e.players[r.Player]; p != nil && p.agentSettings == r.agentSettings {
		return p, nil
	}
	f, err := r.open(e.config.Game, new(guest))
	if err != nil {
		return nil, err
	}
	if f.Thoughtful && !e.config.Thoughtful {
		return nil, errors.New("a thoughtful agent needs a thoughtful environment")
	}
	if e.config.Mask == env.MaskUseful && f.Mask != env.MaskUseful && !f.KeepsToUseful {
		return nil, errNeedsLegal(f.Name + " plays")
	}
	p := &players{r.agentSettings, f, make([]slotPlayer, e.vector.Len())}
	for _, other := range e.players {
		if r.Network == "" && other.agentSettings == p.agentSettings && maps.Equal(other.factory.Options, f.Options) && reflect.DeepEqual(other.factory.Model, f.Model) {
			p = other
		}
	}
	// Those of other specs stay, for a caller who makes an object anew for every move.
	maps.DeleteFunc(e.players, func(number int, other *players) bool {
		return r.Players != nil && !slices.Contains(r.Players, number) && other.Agent == p.Agent
	})
	e.players[r.Player] = p
	return p, nil
}

// act relays what an agent would do in each slot: ActionConcede where it gives up
// or the episode is over.
func (e *environments) act(c call, r *actRequest) (any, error) {
	p, err := e.player(r)
	if err != nil {
		return nil, err
	}
	actions := make([]int, len(p.slots))
	if len(actions) == 1 && r.Network == "" && p.slots[0].agent != nil {
		// An agent that cannot be stopped in a move is too quick to need a job. The answer tells the caller so.
		if _, searches := p.slots[0].agent.(agents.Interruptible); !searches {
			actions[0], err = p.actAlone(e, r.MaxSteps)
			return map[string]any{"result": actions, "quick": true}, err
		}
	}
	return r.relay(c, e.config.Game, len(actions), func(at *seat, slot int) (err error) {
		actions[slot], err = p.act(at, e, slot, r.MaxSteps)
		return err
	}, actions)
}

// actAlone returns the action for a single environment, without a relay.
func (p *players) actAlone(e *environments, limit int) (int, error) {
	return p.act(&seat{relay: &relay{ctx: context.Background()}}, e, 0, limit)
}

// act returns the action for one slot. Unless limit is 0, a wrapper ends its episode after so many steps.
func (p *players) act(at *seat, all *environments, slot, limit int) (action int, err error) {
	s, episode := &p.slots[slot], all.episodes[slot]
	if episode == 0 {
		return 0, env.ErrNeedsReset
	}
	if s.driver.Agent, err = s.sit(at, all.config.Game, &p.agentSettings, p.factory); err != nil {
		return 0, err
	}
	if s.episode != episode {
		// As in an evaluation, the seed is that of the deal's place, whatever was played before.
		s.episode = episode
		s.driver.Reset((&runs.Agent{Seed: p.factory.Seed}).EpisodeSeed(all.dealIndex(slot)))
	}
	action, err = s.driver.Action(all.vector.Env(slot), limit)
	if err != nil || at.ctx.Err() != nil {
		s.episode = 0 // so that the agent is reset
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", p.factory.Name, err)
	}
	return action, nil
}
