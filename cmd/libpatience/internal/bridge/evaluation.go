package bridge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/seed"
)

// An evaluation lets the caller's policy play a fixed list of deals, several at a
// time, and makes a run of the games. The games in progress fill the first rows of
// the buffers.
type evaluation struct {
	run       *eval.Import
	agent     agentSettings
	factory   agents.Factory
	config    env.Config
	shape     shape
	next, end int // the deals not yet begun
	games     []game
	idle      []game
	clock     time.Time // when the games in progress were last shown
}

type game struct {
	*env.Env
	slot    int // which of the environments it is
	deal    int
	elapsed time.Duration
	played  []int // the actions that were not illegal
}

type evaluationRequest struct {
	vectorSettings
	// If an agent is named, it plays in place of the caller's policy.
	agentSettings
	Seed        uint64   `json:"seed"`
	Episodes    int      `json:"episodes"`
	Name        string   `json:"name"`
	PlayVersion int      `json:"play_version"`
	TrainedOn   []lesson `json:"trained_on"`
	Out         string   `json:"out"`
	Resume      bool     `json:"resume"`
}

func (l *Library) openEvaluation(c call, r *evaluationRequest) (any, error) {
	slots, err := r.environments(r.Seed)
	if err != nil {
		return nil, err
	}
	e := &evaluation{config: slots.config, shape: slots.shape}
	for i, slot := range slots.present() {
		e.idle = append(e.idle, game{Env: slot, slot: i})
	}
	policy, err := r.policy(e.config, e.shape.space)
	if err != nil {
		return nil, err
	}
	if len(r.TrainedOn) > 0 {
		m, err := modelOf(c.ctx, e.config.Game, r.TrainedOn)
		if err != nil {
			return nil, err
		}
		policy.Describe(m, e.config.Game)
	}
	e.agent, e.factory = r.agentSettings, policy
	e.run, err = eval.NewImport(
		eval.Suite{Game: e.config.Game, Source: e.config.Deals, Episodes: r.Episodes, Agents: []agents.Factory{policy}},
		eval.Options{MaxSteps: e.config.MaxSteps, Out: r.Out, Resume: r.Resume})
	if err != nil {
		return nil, err
	}
	e.next, e.end = e.run.Remaining()
	return l.open(e, slots.describe()), nil
}

// policy describes the player.
func (r *evaluationRequest) policy(c env.Config, space env.ObservationSpace) (agents.Factory, error) {
	if r.Agent != "" {
		f, err := r.open(c.Game, new(guest))
		if f.Name, f.Thoughtful = cmp.Or(r.Name, f.Name), f.Thoughtful || r.Thoughtful; r.Network != "" && err == nil {
			f.Options["observation"], f.Options["network"] = r.Network, fmt.Sprint("own, version ", r.PlayVersion)
		}
		return f, err
	}
	f := agents.Factory{
		Name: cmp.Or(r.Name, "python"), Version: r.PlayVersion, Thoughtful: r.Thoughtful,
		Options: map[string]string{"observation": string(space.Observation()), "on_illegal": "raise"},
	}
	if c.Actions == env.ActionsMacro {
		f.Options["actions"], f.Options["ways"] = string(c.Actions), fmt.Sprint(c.Ways)
	} else {
		f.Mask, f.Options["mask"] = c.Mask, string(c.Mask)
	}
	if r.Lenient {
		f.Options["on_illegal"] = "ignore"
	}
	return f, nil
}

// playAgent relays all the games of the agent.
func (e *evaluation) playAgent(c call, _ *none) (any, error) {
	var storing sync.Mutex
	return e.agent.relay(c, e.config.Game, e.end-e.next, func(at *seat, task int) error {
		deal := e.next + task
		start, badDeal := e.config.Deals.Deal(deal)
		agent, err := at.player.sit(at, e.config.Game, &e.agent, e.factory)
		if err := cmp.Or(badDeal, err); err != nil {
			return err
		}
		game, began := agents.Episode{State: start, StepsLeft: e.config.MaxSteps}, at.clock()
		if e.factory.Thoughtful {
			game.State.Reveal()
		}
		agent.Reset((&runs.Agent{Seed: e.factory.Seed}).EpisodeSeed(deal))
		moves, err := game.Play(agent, nil)
		if err := cmp.Or(err, at.ctx.Err()); err != nil { // a game that was cut short is no loss
			return fmt.Errorf("deal %s, move %d: %w", e.config.Deals.ID(deal), len(moves)+1, err)
		}
		storing.Lock()
		defer storing.Unlock()
		return e.run.Add(deal, moves, at.clock()-began)
	}, nil)
}

func (e *evaluation) present() (envs []*env.Env) {
	for _, g := range e.games {
		envs = append(envs, g.Env)
	}
	return envs
}

// close keeps what an unfinished run has stored. The caller knows why it is unfinished.
func (e *evaluation) close() { _, _ = e.run.Close() }

// advance plays the caller's actions, shows it the games that are then in progress, and returns their number.
func (e *evaluation) advance(c call, _ *none) (any, error) {
	b, err := e.shape.of(c.memory)
	if err == nil {
		err = e.play(b.actions)
	}
	if err == nil {
		err = e.deal()
	}
	if err != nil {
		return nil, err
	}
	for i, g := range e.games {
		g.Observe(&b.observations, i)
		g.Mask(b.masks[i*e.shape.actions:])
	}
	return len(e.games), nil
}

// inProgress returns each game's deal, environment and steps.
func (e *evaluation) inProgress(call, *none) (any, error) {
	rows := make([][3]int, len(e.games))
	for i, g := range e.games {
		rows[i] = [3]int{g.deal, g.slot, g.Info().Steps}
	}
	return rows, nil
}

// play steps the games in progress, and stores those that end. A policy may concede
// at any time.
func (e *evaluation) play(actions []int) error {
	now := time.Now()
	share := now.Sub(e.clock) / time.Duration(max(1, len(e.games)))
	e.clock = now
	going := e.games[:0]
	for i, g := range e.games {
		g.elapsed += share
		if actions[i] != env.ActionConcede {
			r, err := g.Step(actions[i])
			if err != nil {
				return fmt.Errorf("deal %s, move %d: %w", e.config.Deals.ID(g.deal), g.Info().Steps+1, err)
			}
			if !r.Info.Illegal {
				g.played = append(g.played, actions[i])
			}
			if r.Info.End == env.Playing {
				going = append(going, g)
				continue
			}
		}
		// A run's limit counts moves, as for any other agent, and macro actions may have made more.
		moves, illegal := g.Moves(nil), g.Info().Steps-len(g.played)
		if err := e.run.AddLenient(g.deal, moves[:min(len(moves), e.config.MaxSteps-illegal)], illegal, g.elapsed); err != nil {
			return err
		}
		e.idle = append(e.idle, g)
	}
	e.games = going
	return nil
}

// deal begins a game in each idle environment, while deals are left.
func (e *evaluation) deal() error {
	for ; len(e.idle) > 0 && e.next < e.end; e.next++ {
		g := e.idle[len(e.idle)-1]
		g.deal, g.elapsed, g.played = e.next, 0, g.played[:0]
		start, err := e.config.Deals.Deal(g.deal)
		if err == nil {
			_, err = g.ResetTo(start.Layout())
		}
		if err != nil {
			return err
		}
		e.idle, e.games = e.idle[:len(e.idle)-1], append(e.games, g)
	}
	return nil
}

// sample returns, as a game file's line and the actions after it, a game that the player cannot tell from that of a row.
// Its unseen cards owe nothing to the true ones, and are in the order of the seed that comes with it.
func (e *evaluation) sample(_ call, r *slotRequest) (any, error) {
	if r.Slot < 0 || r.Slot >= len(e.games) {
		return nil, fmt.Errorf("there is no game in row %d", r.Slot)
	}
	g := e.games[r.Slot]
	order := seed.Derive(uint64(g.deal), uint64(g.Info().Steps))
	twin, err := g.Resample(order)
	if err != nil {
		return nil, err
	}
	start, err := twin.Deal()
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	record, actions := &gamefile.Record{Game: e.config.Game, Start: start}, []int{}
	if e.config.Actions == env.ActionsMacro {
		actions = append(actions, g.played...) // moves would not say what they have left open
	} else {
		record.Moves = twin.Moves(nil)
	}
	err = gamefile.NewWriter(&line).Write(record)
	return []any{json.RawMessage(line.Bytes()), actions, order}, err
}

func (e *evaluation) finish(call, *none) (any, error) {
	result, err := e.run.Close()
	if err != nil {
		return nil, err
	}
	var rows, table strings.Builder
	if err := result.Write(&rows, "json"); err != nil {
		return nil, err
	}
	err = result.Write(&table, "table")
	return map[string]any{"result": json.RawMessage(rows.String()), "table": table.String(), "illegal": result.Rows[0].Census.Illegal}, err
}
