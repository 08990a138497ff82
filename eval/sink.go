package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval/runs"
)

// A sink takes a run's episodes in order, and holds none of them: each goes to
// the totals, and to the folder and the record if there are such.
type sink struct {
	*schedule
	totals      *totals
	folder      *runs.Writer
	games       *gamefile.Writer
	progress    func(done, total int)
	done, total int
}

// newSink returns a sink that has already counted the episodes of a resumed run.
func newSink(ctx context.Context, p *schedule, opts Options) (s *sink, err error) {
	s = &sink{schedule: p, totals: newTotals(p.manifest), progress: opts.Progress, total: p.manifest.Len()}
	for i, suite := range p.suites {
		if suite.Parent != "" {
			s.totals.parents[i] = slices.IndexFunc(suite.Agents, func(f agents.Factory) bool { return f.Name == suite.Parent })
		}
	}
	if opts.Record != nil {
		s.games = gamefile.NewWriter(opts.Record)
	}
	switch {
	case opts.Resume && opts.Out == "":
		err = errors.New("a run can be resumed only from a folder")
	case opts.Resume:
		s.folder, err = runs.Resume(opts.Out, p.manifest, func(e *runs.Episode) error { return cmp.Or(ctx.Err(), s.add(e)) })
	case opts.Out != "":
		s.folder, err = runs.Create(opts.Out, p.manifest)
	}
	return s, err
}

func (s *sink) add(e *runs.Episode) error {
	if err := s.totals.add(e); err != nil {
		return err
	}
	if s.folder != nil {
		if err := s.folder.Write(e); err != nil {
			return err
		}
	}
	if s.games != nil {
		if err := s.games.Write(s.record(e)); err != nil {
			return err
		}
	}
	if s.done++; s.progress != nil {
		s.progress(s.done, s.total)
	}
	return nil
}

// close returns the result so far, with err or else any failure to save.
func (s *sink) close(err error) (*Result, error) {
	if s.folder != nil {
		err = cmp.Or(err, s.folder.Close())
	}
	return s.totals.result(), err
}
