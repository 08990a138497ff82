package bridge

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/seen"
)

// maxRecordingBytes bounds the observations and masks of recordings.
const maxRecordingBytes = 16 << 30

// recordings are games that have been read and checked, for the caller to have written as arrays
// with a row for each move.
type recordings struct {
	games []*gamefile.Record
	env   *env.Env // replays them under the legal mask, so that none stalls
	mask  env.Mask // is written
	shape shape
	// testDeals is set if some are on test deals, as the caller allows.
	testDeals bool
}

type recordingsRequest struct {
	stepSettings
	// The games are at Path, or else the lines of Records.
	Path    string `json:"path"`
	Records string `json:"records"`
	// These choose among them.
	Agent          string `json:"agent"`
	WonOnly        bool   `json:"won_only"`
	Episodes       int    `json:"episodes"`
	AllowTestDeals bool   `json:"allow_test_deals"`
}

func (l *Library) openRecordings(c call, r *recordingsRequest) (any, error) {
	mask, err := env.ParseMask(string(r.Mask))
	if err != nil {
		return nil, err
	}
	o := &recordings{mask: mask}
	if err := o.read(c.ctx, r); err != nil {
		return nil, err
	}
	game := o.games[0].Game
	config := r.config(game)
	config.Mask, config.MaxSteps = env.MaskLegal, limit.EnvSteps
	if o.env, err = env.New(config); err != nil {
		return nil, err
	}
	var (
		ids, players []string
		lengths      []int
	)
	for _, g := range o.games {
		ids, players, lengths = append(ids, g.ID), append(players, g.Agent), append(lengths, len(g.Moves))
	}
	known, err := knownOf(o, len(o.games), o.testDeals)
	if err != nil {
		return nil, err
	}
	about := describeEnvironment(game, &o.shape.observer)
	about["trained_on"] = lesson{Known: known}
	about["ids"], about["agents"], about["lengths"] = ids, players, lengths
	return l.open(o, about), nil
}

// read keeps the games that a request asks for, of which there must be one.
func (o *recordings) read(ctx context.Context, r *recordingsRequest) (err error) {
	var wanted *engine.Game
	if r.Game != "" {
		if wanted, err = engine.Load(r.Game); err != nil {
			return err
		}
	}
	name, rows, tests := cmp.Or(r.Path, "records"), 0, &seen.Tests{}
	for g, err := range recorded(r) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if wanted != nil && g.Game.Hash() != wanted.Hash() || r.Agent != "" && g.Agent != r.Agent || len(g.Moves) == 0 {
			continue
		}
		last, err := g.Replay(nil)
		switch {
		case err != nil:
			return fmt.Errorf("%s:%d: %w", name, g.Line, err)
		case r.WonOnly && !last.Won():
			continue
		case o.games == nil:
			tests.Game = g.Game
			if o.shape, err = r.shape(g.Game, 0); err != nil {
				return err
			}
		case g.Game.Hash() != o.games[0].Game.Hash():
			return fmt.Errorf("%s holds games of both %s and %s: choose one with game=", name, o.games[0].Game.Name(), g.Game.Name())
		}
		o.testDeals = o.testDeals || tests.Has(g.ID, &g.Start)
		if o.testDeals && !r.AllowTestDeals {
			return fmt.Errorf("%w; record games with --split train, or allow these with allow_test_deals=True",
				seen.Refusal(name, cmp.Or(g.ID, fmt.Sprint("that of line ", g.Line))))
		}
		rows += len(g.Moves)
		if _, _, size := o.shape.describe(); rows > maxRecordingBytes/(size+o.shape.actions) {
			return fmt.Errorf(`the arrays of %s would be over the limit of %d GiB: take at most episodes=%d, or use observation="cards"`,
				name, maxRecordingBytes>>30, len(o.games))
		}
		if o.games = append(o.games, g); len(o.games) == r.Episodes {
			break
		}
	}
	if o.games == nil {
		return fmt.Errorf("%s holds no game with moves of the kind that is asked for", name)
	}
	return nil
}

// recorded yields the games of a request's records, game file or evaluation run.
func recorded(r *recordingsRequest) iter.Seq2[*gamefile.Record, error] {
	if r.Path == "" {
		return gamefile.Read("records", strings.NewReader(r.Records))
	}
	if info, err := os.Stat(r.Path); err != nil || !info.IsDir() {
		return gamefile.ReadFile(r.Path)
	}
	return func(yield func(*gamefile.Record, error) bool) {
		run, err := runs.Open(r.Path)
		if err != nil {
			yield(nil, err)
			return
		}
		for e, err := range run.Episodes() {
			var g *gamefile.Record
			if err == nil {
				g = &gamefile.Record{Game: run.Game(e.Suite), ID: e.ID, Agent: run.Suites[e.Suite].Agents[e.Agent].Name, Start: e.Start, Moves: e.Moves}
			}
			if !yield(g, err) {
				return
			}
		}
	}
}

// The games' deals are a [deals.Source], of which a policy may keep a record.

func (o *recordings) Name() string                         { return "recorded games" }
func (o *recordings) Len() int                             { return len(o.games) }
func (o *recordings) Deal(index int) (engine.State, error) { return o.games[index].Start, nil }
func (o *recordings) ID(index int) string                  { return o.games[index].ID }
func (o *recordings) WithSeed(uint64) deals.Source         { return o }

type writeRequest struct {
	First int `json:"first"`
	End   int `json:"end"`
}

// write writes the games from First up to End: a row for each move, and a final observation for each game.
func (o *recordings) write(c call, r *writeRequest) (any, error) {
	if r.First < 0 || r.First > r.End || r.End > len(o.games) {
		return nil, fmt.Errorf("there are no games from %d to %d", r.First, r.End)
	}
	games, shape := o.games[r.First:r.End], o.shape
	for _, g := range games {
		shape.envs += len(g.Moves)
	}
	b, badRows := shape.of(c.memory)
	final, badFinal := shape.buffer(c.memory.Final, "final observations", len(games))
	if err := cmp.Or(badRows, badFinal); err != nil {
		return nil, err
	}
	row := 0
	for i, g := range games {
		if err := o.replay(b, row, g); err != nil {
			return nil, err
		}
		shape.write(final, i, o.env)
		row += len(g.Moves)
	}
	return nil, nil
}

// replay plays a game into the buffers, from a row on.
func (o *recordings) replay(b buffers, row int, g *gamefile.Record) error {
	v, err := o.env.ResetTo(g.Start.Layout())
	if err != nil {
		return err
	}
	var (
		history env.History
		useful  []engine.Move
		actions = o.env.ActionSpace()
	)
	for _, m := range g.Moves {
		o.shape.write(b.observations, row, o.env)
		if mask := b.masks[row*o.shape.actions:]; o.mask == env.MaskLegal {
			o.env.Mask(mask)
		} else {
			useful = history.Useful(useful[:0], v)
			actions.Mask(mask, v, useful)
			history.Record(v, m)
		}
		b.actions[row] = actions.Action(v, m)
		result, err := o.env.Step(b.actions[row])
		if err != nil {
			return err
		}
		b.outcomes[row] = outcomeOf(result.Reward, &result.Info)
		row++
	}
	last := &b.outcomes[row-1]
	last.Truncated = !last.Terminated
	return nil
}
