// Package bridge serves environments, agents, models, recorded games and evaluations to another language.
// Objects are named by handles, requests and answers are JSON, and batches are
// written straight into the caller's memory. No panic leaves it.
package bridge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/patience/patience/env"
)

var (
	errClosed = errors.New("it is closed")
	errPanic  = errors.New("internal error")
)

// A Library holds the open objects. The zero value is ready, and threads may share it.
type Library struct {
	last    atomic.Int64 // handles are never reused, and 0 is the library's own
	objects sync.Map     // of *entry, by handle
}

// An entry lets one thread at a time use an object, which is nil once closed.
type entry struct {
	sync.Mutex
	object any
}

// A message names one of the [operations], and holds its request.
type message struct {
	Op string `json:"op"`
	// Job, if it is below 0, makes the operation a [job] with that handle. The caller chooses it, and so
	// can stop the job even if it is interrupted before it has read an answer.
	Job     int64           `json:"job"`
	Request json.RawMessage `json:"request"`
}

// An answer holds a value, or an error and its kind.
type answer struct {
	Value any    `json:"value"`
	Error string `json:"error,omitempty"`
	Kind  string `json:"kind,omitempty"`
}

// Call answers a request to the object of a handle. Handle 0 opens objects.
func (l *Library) Call(handle int64, text []byte, m *Memory) []byte {
	return encode(guard(func() (any, error) {
		var r message
		if err := decode(text, &r); err != nil {
			return nil, err
		}
		if r.Job < 0 {
			return l.start(handle, &r).wait(call{}, nil)
		}
		return l.do(context.Background(), handle, &r, cmp.Or(m, new(Memory)))
	}))
}

func (l *Library) do(ctx context.Context, handle int64, r *message, m *Memory) (any, error) {
	op, c := operations[r.Op], call{ctx, l, m}
	switch {
	case op == nil:
		return nil, fmt.Errorf("unknown operation %q", r.Op)
	case handle == 0:
		return op(l, c, r.Request)
	}
	return l.with(handle, func(o any) (any, error) { return op(o, c, r.Request) })
}

// A description is what the caller is told of an object or a model.
type description map[string]any

// open gives an object a handle, which it adds to its description.
func (l *Library) open(o any, about description) description {
	about["handle"] = l.add(o)
	return about
}

func (l *Library) add(o any) int64 {
	handle := l.last.Add(1)
	l.objects.Store(handle, &entry{object: o})
	return handle
}

func (l *Library) with(handle int64, use func(any) (any, error)) (any, error) {
	found, ok := l.objects.Load(handle)
	if !ok {
		return nil, errClosed
	}
	e := found.(*entry)
	e.Lock()
	defer e.Unlock()
	if e.object == nil {
		return nil, errClosed
	}
	return use(e.object)
}

func (l *Library) close(handle int64) {
	if found, ok := l.objects.LoadAndDelete(handle); ok {
		e := found.(*entry)
		e.Lock()
		defer e.Unlock()
		if o, ok := e.object.(interface{ close() }); ok {
			o.close()
		}
		e.object = nil
	}
}

// guard turns a panic of f into an error.
func guard(f func() (any, error)) (_ any, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: %v", errPanic, r)
		}
	}()
	return f()
}

func encode(value any, err error) []byte {
	a := answer{Value: value}
	if err != nil {
		a = answer{Error: err.Error(), Kind: kindOf(err)}
	}
	text, err := json.Marshal(a)
	if err != nil {
		return encode(nil, fmt.Errorf("%w: %w", errPanic, err))
	}
	return text
}

func kindOf(err error) string {
	switch {
	case errors.Is(err, env.ErrIllegalAction):
		return "illegal"
	case errors.Is(err, env.ErrNeedsReset):
		return "reset"
	case errors.Is(err, env.ErrTreeFull):
		return "full"
	case errors.Is(err, errClosed):
		return "closed"
	case errors.Is(err, errPending):
		return "pending"
	case errors.Is(err, errPanic):
		return "panic"
	}
	return "invalid"
}
