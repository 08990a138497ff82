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
	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/seen"
)

// maxRecordingBytes bounds the observations and masks of recordings.
const maxRecordingBytes = 16 << 30

// recordings are games that have been read and checked, for the caller to have written as arrays
// with a row for each action.
type recordings struct {
	games []recording
	env   *env.Env // replays them under the legal mask, so that none stalls
	mask  env.Mask // is written
	shape shape
	// testDeals is set if some are on test deals, as the caller allows.
	testDeals bool
	// rivals is set if the positions that each row's actions lead to are written too.
	rivals bool
	// cut counts the games that macro actions do not follow to their end.
	cut int
}

type recording struct {
	*gamefile.Record
	actions []int
	rivals  int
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
	Rivals         bool   `json:"rivals"`
}

func (l *Library) openRecordings(c call, r *recordingsRequest) (any, error) {
	mask, badMask := env.ParseMask(string(r.Mask))
	kind, err := env.ParseActions(string(r.Actions))
	if err := cmp.Or(badMask, err); err != nil {
		return nil, err
	}
	o := &recordings{mask: mask}
	if kind == env.ActionsMacro {
		o.mask, o.rivals = env.MaskLegal, r.Rivals
	}
	if err := o.read(c.ctx, r); err != nil {
		return nil, err
	}
	var (
		ids, players    []string
		lengths, rivals []int
	)
	for _, g := range o.games {
		ids, players, lengths, rivals = append(ids, g.ID), append(players, g.Agent), append(lengths, len(g.actions)), append(rivals, g.rivals)
	}
	known, err := knownOf(o, len(o.games), o.testDeals)
	if err != nil {
		return nil, err
	}
	about := describeGame(o.env.Config().Game, kind, o.shape.space)
	about["trained_on"] = lesson{Known: known}
	about["ids"], about["agents"], about["lengths"], about["rivals"], about["cut"] = ids, players, lengths, rivals, o.cut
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
		case o.env == nil:
			tests.Game = g.Game
			if err := o.begin(g.Game, r); err != nil {
				return err
			}
		case g.Game.Hash() != tests.Game.Hash():
			return fmt.Errorf("%s holds games of both %s and %s: choose one with game=", name, tests.Game.Name(), g.Game.Name())
		}
		game, whole, err := o.follow(g)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, g.Line, err)
		}
		o.cut += bit.Of(!whole)
		if len(game.actions) == 0 || r.WonOnly && !whole {
			continue
		}
		o.testDeals = o.testDeals || tests.Has(g.ID, &g.Start)
		if o.testDeals && !r.AllowTestDeals {
			return fmt.Errorf("%w; record games with --split train, or allow these with allow_test_deals=True",
				seen.Refusal(name, cmp.Or(g.ID, fmt.Sprint("that of line ", g.Line))))
		}
		rows += len(game.actions) + game.rivals
		if _, size := elementOf(o.shape.space); rows > maxRecordingBytes/(size+o.shape.actions) {
			return fmt.Errorf(`the arrays of %s would be over the limit of %d GiB: take at most episodes=%d, or use observation="cards"`,
				name, maxRecordingBytes>>30, len(o.games))
		}
		if o.games = append(o.games, game); len(o.games) == r.Episodes {
			break
		}
	}
	if o.games == nil {
		return fmt.Errorf("%s holds no game with moves of the kind that is asked for", name)
	}
	return nil
}

func (o *recordings) begin(game *engine.Game, r *recordingsRequest) (err error) {
	config := r.config(game)
	config.Mask, config.MaxSteps = env.MaskLegal, limit.EnvSteps
	if o.env, err = env.New(config); err == nil {
		o.shape, err = r.shape(game, 0)
	}
	return err
}

// follow finds a game's actions, and whether they get to its end. It plays them only to count their rivals.
func (o *recordings) follow(g *gamefile.Record) (game recording, whole bool, err error) {
	if _, err := o.env.ResetTo(g.Start.Layout()); err != nil {
		return game, false, err
	}
	game.Record = g
	game.actions, whole, err = o.env.ActionsOf(g.Moves)
	for i := 0; o.rivals && i < len(game.actions) && err == nil; i++ {
		game.rivals += len(o.env.Actions(nil))
		_, err = o.env.Step(game.actions[i])
	}
	return game, whole, err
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

// write writes the games from First up to End: a row for each action, its rivals, and a final observation for each game.
func (o *recordings) write(c call, r *writeRequest) (any, error) {
	if r.First < 0 || r.First > r.End || r.End > len(o.games) {
		return nil, fmt.Errorf("there are no games from %d to %d", r.First, r.End)
	}
	games, shape, numRivals := o.games[r.First:r.End], o.shape, 0
	for _, g := range games {
		shape.envs, numRivals = shape.envs+len(g.actions), numRivals+g.rivals
	}
	b, badRows := shape.of(c.memory)
	final, badFinal := observations(shape.space, c.memory.Final, "final observations", len(games))
	rivals, badRivals := observations(shape.space, c.memory.Rivals, "rivals", numRivals)
	if err := cmp.Or(badRows, badFinal, badRivals); err != nil {
		return nil, err
	}
	row := 0
	for i, g := range games {
		if err := o.replay(b, row, part(rivals, 0, g.rivals), g); err != nil {
			return nil, err
		}
		o.env.Observe(&final, i)
		row, rivals = row+len(g.actions), part(rivals, g.rivals, rivals.Len())
	}
	return nil, nil
}

// replay plays a game into the buffers, from a row on.
func (o *recordings) replay(b buffers, row int, rivals env.Observations, g recording) error {
	v, err := o.env.ResetTo(g.Start.Layout())
	if err != nil {
		return err
	}
	var (
		history env.History
		useful  []engine.Move
	)
	for i, action := range g.actions {
		o.env.Observe(&b.observations, row)
		if mask := b.masks[row*o.shape.actions:]; o.mask == env.MaskLegal {
			o.env.Mask(mask)
		} else {
			useful = history.Useful(useful[:0], v)
			o.env.ActionSpace().Mask(mask, v, useful)
			history.Record(v, g.Moves[i])
		}
		if o.rivals {
			own := part(rivals, 0, 0) // which grows in the same memory
			o.env.ObserveRivals(&own)
			rivals = part(rivals, own.Len(), rivals.Len())
		}
		result, err := o.env.Step(action)
		if err != nil {
			return err
		}
		b.actions[row], b.outcomes[row] = action, outcomeOf(result.Reward, &result.Info)
		row++
	}
	last := &b.outcomes[row-1]
	last.Truncated = !last.Terminated
	return nil
}
