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
// It is an object like any other, and to close it stops it.
type job struct {
	cancel context.CancelFunc
	done   chan struct{}
	value  any
	err    error
	// discard closes any object that it has opened. It is nil once the caller has the answer.
	discard func()
}

// start begins a request as a job. It gets none of the caller's memory, which it might outlive.
func (l *Library) start(handle int64, r *message) *job {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, done: make(chan struct{})}
	j.discard = func() {
		<-j.done
		about, _ := j.value.(description)
		if handle, ok := about["handle"].(int64); ok {
			l.close(handle)
		}
	}
	l.objects.Store(r.Job, &entry{object: j})
	go func() {
		defer close(j.done)
		j.value, j.err = guard(func() (any, error) { return l.do(ctx, handle, r, new(Memory)) })
	}()
	return j
}

// wait returns the job's outcome, or soon errPending.
func (j *job) wait(call, *none) (any, error) {
	select {
	case <-j.done:
		j.discard = nil
		return j.value, j.err
	case <-time.After(pollPeriod):
		return nil, errPending
	}
}

func (j *job) close() {
	j.cancel()
	if j.discard != nil {
		go j.discard()
	}
}
