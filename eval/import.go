package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/runs"
)

var errImportClosed = errors.New("the import is closed")

// An Import makes an ordinary run of games that were played elsewhere, as by a
// policy in Python. It is for one goroutine.
type Import struct {
	sink *sink
	// next is the deal to store next; early holds the games that came before their turn.
	next, end int
	early     map[int]*runs.Episode
	err       error
}

// NewImport begins the run of a suite with one agent, whose New may be nil.
func NewImport(suite Suite, opts Options) (*Import, error) {
	p, err := newSchedule([]Suite{suite}, opts)
	if err != nil {
		return nil, err
	}
	players := p.manifest.Suites[0].Agents
	if len(players) != 1 || players[0].Solver {
		return nil, errors.New("an import takes the games of one agent")
	}
	im := &Import{early: map[int]*runs.Episode{}}
	if im.sink, err = newSink(context.Background(), p, opts); err != nil {
		return nil, err
	}
	im.next, im.end = opts.Shard.Range(players[0].Episodes)
	im.next += im.sink.done
	return im, nil
}

// Remaining returns the deals not yet stored: from first up to, but without, end.
func (im *Import) Remaining() (first, end int) { return im.next, im.end }

// Add takes the moves played on the deal at index, and replays them for the
// outcome. Games may come in any order; each is held until all before it have come.
func (im *Import) Add(index int, moves []engine.Move, elapsed time.Duration) error {
	return im.AddLenient(index, moves, 0, elapsed)
}

// AddLenient is [Import.Add] for a game in which so many illegal actions were ignored. They
// count towards the step limit, and the tables say how many there were.
func (im *Import) AddLenient(index int, moves []engine.Move, illegal int, elapsed time.Duration) error {
	switch {
	case im.err != nil:
		return im.err
	case index < im.next || index >= im.end || im.early[index] != nil:
		return fmt.Errorf("deal %d is not among those that the run lacks", index)
	case elapsed < 0:
		return fmt.Errorf("deal %d took a negative time", index)
	}
	e, err := im.sink.deal(context.Background(), runs.Slot{Deal: index})
	if err != nil {
		return err
	}
	e.Moves, e.Illegal, e.Elapsed = slices.Clone(moves), illegal, elapsed
	if err := im.sink.manifest.Settle(e); err != nil {
		return im.sink.fault(e, err)
	}
	for im.early[index] = e; im.err == nil && im.early[im.next] != nil; im.next++ {
		im.err = im.sink.add(im.early[im.next])
		delete(im.early, im.next)
	}
	return im.err
}

// Close ends the run. If a deal is missing, the error comes with the result of
// those before it, and the run can be resumed.
func (im *Import) Close() (*Result, error) {
	err := im.err
	if errors.Is(err, errImportClosed) {
		return nil, err
	}
	if err == nil && im.next < im.end {
		err = fmt.Errorf("%w: deal %d was not played", runs.ErrUnfinished, im.next)
	}
	im.err = errImportClosed
	return im.sink.close(err)
}
