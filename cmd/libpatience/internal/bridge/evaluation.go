package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval"
)

// An evaluation lets the caller's policy play a fixed list of deals, several at a
// time, and makes a run of the games. The games in progress fill the first rows of
// the buffers.
type evaluation struct {
	run       *eval.Import
	config    env.Config
	shape     shape
	next, end int // the deals not yet begun
	games     []game
	idle      []*env.Env
	clock     time.Time // when the games in progress were last shown
}

type game struct {
	*env.Env
	deal    int
	elapsed time.Duration
}

func newEvaluation(r *request) (object, env.Config, error) {
	var seed uint64
	if r.Seed != nil {
		seed = *r.Seed
	}
	v, shape, err := r.vector(seed)
	if err != nil {
		return nil, env.Config{}, err
	}
	e := &evaluation{config: v.Env(0).Config(), shape: shape}
	for i := range v.Len() {
		e.idle = append(e.idle, v.Env(i))
	}
	policy := agents.Factory{Name: r.Name, Version: r.PlayVersion, Thoughtful: r.Thoughtful, Options: map[string]string{"mask": string(e.config.Mask)}}
	e.run, err = eval.NewImport(
		eval.Suite{Game: e.config.Game, Source: e.config.Deals, Episodes: r.Episodes, Agents: []agents.Factory{policy}},
		eval.Options{MaxSteps: e.config.MaxSteps, Out: r.Out, Resume: r.Resume})
	if err != nil {
		return nil, env.Config{}, err
	}
	e.next, e.end = e.run.Remaining()
	return e, e.config, nil
}

// close keeps what an unfinished run has stored. The caller knows why it is unfinished.
func (e *evaluation) close() { _, _ = e.run.Close() }

func (e *evaluation) call(_ context.Context, r *request, m *Memory) (any, error) {
	switch r.Op {
	case "advance":
		b, err := e.shape.of(m)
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
			g.Dense(b.dense[i*e.shape.dense:])
			g.Mask(b.masks[i*e.shape.actions:])
		}
		return len(e.games), nil
	case "finish":
		return e.finish()
	}
	return nil, unknownOp(r)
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
			if r.Info.End == env.Playing {
				going = append(going, g)
				continue
			}
		}
		if err := e.run.Add(g.deal, g.Moves(nil), g.elapsed); err != nil {
			return err
		}
		e.idle = append(e.idle, g.Env)
	}
	e.games = going
	return nil
}

// deal begins a game in each idle environment, while deals are left.
func (e *evaluation) deal() error {
	for ; len(e.idle) > 0 && e.next < e.end; e.next++ {
		g := game{Env: e.idle[len(e.idle)-1], deal: e.next}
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

func (e *evaluation) finish() (any, error) {
	result, err := e.run.Close()
	if err != nil {
		return nil, err
	}
	var rows, table strings.Builder
	if err := result.Write(&rows, "json"); err != nil {
		return nil, err
	}
	err = result.Write(&table, "table")
	return map[string]any{"result": json.RawMessage(rows.String()), "table": table.String()}, err
}
