package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/table"
)

// DefaultSurveyEpisodes is the number of generated deals that a [Survey] tries
// unless another is given.
const DefaultSurveyEpisodes = 100

// A Survey gives deals to the solver alone, and keeps no run folder. The zero value
// is usable.
type Survey struct {
	// Deals, Split, Seed and Episodes are as in a [Suite].
	Deals    string
	Split    deals.Split
	Seed     uint64
	Episodes int
	Solver   solver.Options
	// MaxSteps, Workers and Shard are as in [Options]. The solver has no step
	// limit, but its lines are measured against MaxSteps.
	MaxSteps, Workers int
	Shard             runs.Shard
	// Progress is called after each deal, one call at a time.
	Progress func(done, total int)
}

// Solve decides the deals of each game, and writes to w the table of how many can be
// won, in a format of [Result.Write]. As JSON it has each deal's verdict too. Unless
// record is nil, it receives every deal, with its winning line if any, as a game file.
func (s Survey) Solve(ctx context.Context, games []*engine.Game, w io.Writer, format string, record io.Writer) error {
	f, err := table.ParseFormat(format)
	if err != nil {
		return err
	}
	if err := s.settle(); err != nil {
		return err
	}
	found := &findings{Survey: &s, format: f, deadlocked: make([]int, len(games)), overlong: make([]int, len(games))}
	if len(games) == 0 {
		return found.write(w, &Result{})
	}
	p, err := s.schedule(games, false)
	if err != nil {
		return err
	}
	out, err := newSink(ctx, p, Options{Record: record, Progress: s.Progress})
	if err != nil {
		return err
	}
	if err := p.play(ctx, 0, s.Workers, func(o outcome) error {
		found.add(games[o.Suite].Name(), o)
		return out.add(o.Episode)
	}); err != nil {
		return err
	}
	return found.write(w, out.totals.result())
}

// Mine writes to w, as a game file, the first count deals that the solver wins within
// MaxSteps, and returns how many it tried. It fails if the deals run out first.
// Progress is told the deals found.
func (s Survey) Mine(ctx context.Context, game *engine.Game, w io.Writer, count int) (tried int, err error) {
	if count < 1 {
		return 0, fmt.Errorf("the number of deals to find must be at least 1, not %d", count)
	}
	if err := s.settle(); err != nil {
		return 0, err
	}
	p, err := s.schedule([]*engine.Game{game}, true)
	if err != nil {
		return 0, err
	}
	enough := errors.New("enough")
	out, found := gamefile.NewWriter(w), 0
	err = p.play(ctx, 0, s.Workers, func(o outcome) error {
		if tried++; o.End == runs.Won && len(o.Moves) <= s.MaxSteps {
			if o.Origin != deals.KindWinnable { // built deals are further still from a shuffle
				o.Origin = deals.KindMined
			}
			if err := out.Write(p.record(o.Episode)); err != nil {
				return err
			}
			found++
		}
		if s.Progress(found, count); found == count {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) {
		return tried, nil
	}
	return tried, cmp.Or(err, fmt.Errorf("only %d of the %d deals tried were won, not %d", found, tried, count))
}

// settle fills in the defaults, and checks the settings that [Survey.schedule] does not.
func (s *Survey) settle() (err error) {
	if s.Episodes < 0 || s.MaxSteps < 0 {
		return fmt.Errorf("the episodes and the step limit cannot be negative: %d and %d", s.Episodes, s.MaxSteps)
	}
	if s.Progress == nil {
		s.Progress = func(int, int) {}
	}
	s.MaxSteps, s.Solver.Nodes = cmp.Or(s.MaxSteps, env.DefaultMaxSteps), cmp.Or(max(s.Solver.Nodes, 0), solver.DefaultNodes)
	s.Workers, err = limit.WorkerCount(s.Workers)
	return err
}

// schedule returns the run of the solver alone on each game. With atMost, a source may hold
// fewer deals than Episodes.
func (s *Survey) schedule(games []*engine.Game, atMost bool) (*schedule, error) {
	var suites []Suite
	for _, game := range games {
		source, err := deals.Open(game, s.Deals, cmp.Or(s.Split, deals.Test), s.Seed)
		if err != nil {
			return nil, err
		}
		n := cmp.Or(s.Episodes, source.Len(), DefaultSurveyEpisodes)
		if atMost {
			n = min(n, cmp.Or(source.Len(), n), limit.Episodes)
		}
		suites = append(suites, Suite{Game: game, Source: source, Episodes: n, Solver: &s.Solver})
	}
	return newSchedule(suites, Options{Shard: s.Shard})
}
