package bridge

import (
	"context"
	"errors"
	"time"
)

// pollPeriod is how long a call waits for a job before it lets the caller look for signals.
const pollPeriod = 50 * time.Millisecond

var errPending = errors.New("the job is not done")

// A job is an operation that goes on between calls, because Python cannot notice Ctrl-C during one.
type job struct {
	cancel context.CancelFunc
	done   chan struct{}
	value  any
	err    error
}

// start begins a request as the job of its ticket, which the caller then waits for or cancels.
// It gets none of the caller's memory, which it might outlive.
func (l *Library) start(handle int64, r *message) {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, done: make(chan struct{})}
	l.jobs.Store(r.Ticket, j)
	go func() {
		defer close(j.done)
		j.err = guard(func() (err error) {
			j.value, err = l.do(ctx, handle, r, new(Memory))
			return err
		})
	}()
}

// wait returns the outcome of a job, or soon errPending.
func (l *Library) wait(ticket int64) (any, error) {
	found, ok := l.jobs.Load(ticket)
	if !ok {
		return nil, errors.New("no job has this ticket")
	}
	j := found.(*job)
	select {
	case <-j.done:
		l.jobs.Delete(ticket)
		j.cancel()
		return j.value, j.err
	case <-time.After(pollPeriod):
		return nil, errPending
	}
}

// cancel stops a job, if there is one, and closes any object that it opens all the same.
func (l *Library) cancel(ticket int64) {
	found, ok := l.jobs.LoadAndDelete(ticket)
	if !ok {
		return
	}
	j := found.(*job)
	j.cancel()
	go func() {
		<-j.done
		about, _ := j.value.(description)
		if handle, ok := about["handle"].(int64); ok {
			l.close(handle)
		}
	}()
}
