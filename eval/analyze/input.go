package analyze

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/suggest"
)

// Read analyzes the games of a game file, or of an evaluation's folder. The solver's rows in a
// run are no games that an agent played, and are left out.
func Read(ctx context.Context, path string, o Options) (*Analysis, error) {
	in := &selection{Options: o}
	read := in.readFile
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		read = in.readRun
	}
	if err := read(ctx, path); err != nil {
		return nil, err
	}
	return in.analyze(ctx)
}

// A selection is the games of an input that the options ask for.
type selection struct {
	Options
	games []Game
	// offered counts the input's games, whether or not they were taken.
	offered map[Player]int
	caveats notes.List
}

func (in *selection) readFile(ctx context.Context, path string) error {
	for r, err := range gamefile.ReadFile(path) {
		if err != nil {
			return err
		}
		if err := r.Check(); err != nil {
			return fmt.Errorf("%s:%d: %w", path, r.Line, err)
		}
		r.Legal = nil // most of a record's memory
		if in.add(r, ""); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (in *selection) readRun(ctx context.Context, dir string) error {
	run, err := runs.Open(dir)
	if err != nil {
		return err
	}
	err = run.Each(ctx, "episodes replayed", func(e *runs.Episode) error {
		suite := &run.Suites[e.Suite]
		if agent := &suite.Agents[e.Agent]; !agent.Solver {
			in.add(&gamefile.Record{
				Game: run.Game(e.Suite), ID: e.ID, Agent: agent.Name, Origin: string(e.Origin), Start: e.Start, Moves: e.Moves,
			}, suite.Deals)
			in.caveats.AddTestDeals(agent.Name, agent.TestDeals && in.wants(agent.Name))
		}
		return nil
	})
	if err == nil && in.offered == nil {
		err = fmt.Errorf("%s: holds no game that an agent played", dir)
	}
	return err
}

func (in *selection) add(r *gamefile.Record, deals string) {
	if in.offered == nil {
		in.offered = map[Player]int{}
	}
	g := Game{Record: r, Deals: deals}
	in.offered[g.player()]++
	if in.wants(r.Agent) && (in.Episodes == 0 || in.offered[g.player()] <= in.Episodes) {
		in.games = append(in.games, g)
	}
}

func (in *selection) wants(agent string) bool {
	return len(in.Agents) == 0 || slices.Contains(in.Agents, agent)
}

func (in *selection) check() error {
	if in.Episodes < 0 || in.Workers < 0 || in.Workers > limit.Workers {
		return fmt.Errorf("the episodes must be from 0, and the workers from 0 to %d, not %d and %d", limit.Workers, in.Episodes, in.Workers)
	}
	names := map[string]bool{}
	for p := range in.offered {
		names[p.Agent] = true
	}
	for _, name := range in.Agents {
		if !names[name] {
			return suggest.Unknown("agent", name, slices.Sorted(maps.Keys(names)))
		}
	}
	return nil
}

// deals groups the games by the position that they began in, in the order of each one's first game.
func (in *selection) deals() (list []*deal) {
	byStart := map[engine.State]*deal{}
	for i := range in.games {
		g := &in.games[i]
		if byStart[g.Start] == nil {
			byStart[g.Start] = &deal{}
			list = append(list, byStart[g.Start])
		}
		byStart[g.Start].games = append(byStart[g.Start].games, g)
	}
	return list
}
