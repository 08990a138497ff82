// Package bridge serves environments, agents, models, recorded games and evaluations to another language.
// Objects are named by handles, requests and answers are JSON, and batches are
// written straight into the caller's memory. No panic leaves it.
package bridge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/patience/patience/env"
)

var (
	errClosed = errors.New("it is closed")
	errPanic  = errors.New("internal error")
)

// A Library holds the open objects. The zero value is ready, and threads may share it.
type Library struct {
	mu      sync.Mutex
	last    int64 // handles are never reused, and 0 is the library's own
	objects map[int64]*entry
	jobs    map[int64]*job // by ticket
}

type object interface {
	call(ctx context.Context, r *request, m *Memory) (any, error)
	close()
}

// An entry lets one thread at a time use an object, which is nil once closed.
type entry struct {
	sync.Mutex
	object
}

// A request names an operation and holds the arguments that it takes.
type request struct {
	Op string `json:"op"`
	// Ticket, unless it is 0, makes the operation a job; see [Library.start].
	Ticket int64 `json:"ticket"`
	settings
	Seed *uint64 `json:"seed"`
	// Seeds and Slots give each slot a seed of its own, and say which slots to reset.
	Seeds []*uint64       `json:"seeds"`
	Slots []bool          `json:"slots"`
	Deal  json.RawMessage `json:"deal"`
	// Moves says how many of the deal's moves a reset plays: -1 for all.
	Moves int    `json:"moves"`
	Slot  int    `json:"slot"`
	State string `json:"state"`
	// Agent is a spec, and Player the caller's number for the object that holds it. Players, if
	// given, lists all such objects that still exist.
	Agent   string `json:"agent"`
	Player  int    `json:"player"`
	Players []int  `json:"players"`
	// Nodes is the solver's budget.
	Nodes int `json:"nodes"`
	// First and End bound the recorded games to write.
	First int `json:"first"`
	End   int `json:"end"`
	// Of is the handle of a single environment that the request is about, and of a copy of it.
	Of int64 `json:"of"`
	of *env.Env
	// Members are the handles of the single environments to join.
	Members []int64 `json:"members"`
}

// An answer holds a value, or an error and its kind.
type answer struct {
	Value any    `json:"value"`
	Error string `json:"error,omitempty"`
	Kind  string `json:"kind,omitempty"`
}

// Call answers a request to the object of a handle. Handle 0 opens objects.
func (l *Library) Call(handle int64, text []byte, m *Memory) []byte {
	var value any
	err := guard(func() (err error) {
		var r request
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&r); err != nil {
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
				return fmt.Errorf("%s must be of type %v, not %s", strings.TrimPrefix(wrong.Field, "settings."), wrong.Type, wrong.Value)
			}
			return err
		}
		switch {
		case r.Op == "wait":
			value, err = l.wait(r.Ticket)
		case r.Op == "cancel":
			l.cancel(r.Ticket)
		case r.Ticket != 0:
			l.start(handle, &r)
			value, err = l.wait(r.Ticket)
		default:
			value, err = l.do(context.Background(), handle, &r, cmp.Or(m, new(Memory)))
		}
		return err
	})
	return encode(value, err)
}

func (l *Library) do(ctx context.Context, handle int64, r *request, m *Memory) (value any, err error) {
	switch {
	case handle == 0:
		return l.serve(ctx, r)
	case r.Op == "close":
		l.close(handle)
		return nil, nil
	case r.Of != 0:
		if err := l.with(r.Of, func(o object) error { r.of = o.(*environments).vector.Env(0).Clone(); return nil }); err != nil {
			return nil, err
		}
	}
	err = l.with(handle, func(o object) error {
		value, err = o.call(ctx, r, m)
		return err
	})
	if made, ok := value.(object); ok {
		return opened{"handle": l.add(made)}, err
	}
	return value, err
}

// Step steps the environments of a handle. It returns nil, or a failed answer.
func (l *Library) Step(handle int64, m *Memory) []byte {
	err := guard(func() error {
		return l.with(handle, func(o object) error { return o.(*environments).step(m) })
	})
	if err == nil {
		return nil
	}
	return encode(nil, err)
}

// openers make the objects of each kind, and say what the caller needs to know of them.
var openers = map[string]func(context.Context, *request) (object, opened, error){
	"environments": newEnvironments, "evaluation": newEvaluation, "recordings": newRecordings, "valuer": newValuer,
}

// serve answers a request to the library itself.
func (l *Library) serve(ctx context.Context, r *request) (any, error) {
	switch r.Op {
	case "policy":
		return readPolicy(r)
	case "join":
		return l.join(r)
	}
	open := openers[r.Op]
	if open == nil {
		return nil, unknownOp(r)
	}
	o, about, err := open(ctx, r)
	if err != nil {
		return nil, err
	}
	about["handle"] = l.add(o)
	return about, nil
}

// opened is the answer that gives a new object's "handle".
type opened map[string]any

func (l *Library) add(o object) (handle int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.objects == nil {
		l.objects = map[int64]*entry{}
	}
	l.last++
	l.objects[l.last] = &entry{object: o}
	return l.last
}

func (l *Library) with(handle int64, use func(object) error) error {
	l.mu.Lock()
	e := l.objects[handle]
	l.mu.Unlock()
	if e == nil {
		return errClosed
	}
	e.Lock()
	defer e.Unlock()
	if e.object == nil {
		return errClosed
	}
	return use(e.object)
}

func (l *Library) close(handle int64) {
	l.mu.Lock()
	e := l.objects[handle]
	delete(l.objects, handle)
	l.mu.Unlock()
	if e != nil {
		e.Lock()
		defer e.Unlock()
		e.close()
		e.object = nil
	}
}

// guard turns a panic of f into an error.
func guard(f func() error) (err error) {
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
	case errors.Is(err, errClosed):
		return "closed"
	case errors.Is(err, errPending):
		return "pending"
	case errors.Is(err, errPanic):
		return "panic"
	}
	return "invalid"
}

func unknownOp(r *request) error { return fmt.Errorf("unknown operation %q", r.Op) }
