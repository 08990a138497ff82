// Package bridge serves environments, agents and evaluations to another language.
// Objects are named by handles, requests and answers are JSON, and batches are
// written straight into the caller's memory. No panic leaves it.
package bridge

import (
	"bytes"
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
}

type object interface {
	call(r *request, m *Memory) (any, error)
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
	settings
	Seed  *uint64         `json:"seed"`
	Deal  json.RawMessage `json:"deal"`
	Slot  int             `json:"slot"`
	State string          `json:"state"`
	Agent string          `json:"agent"`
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
		if m == nil {
			m = new(Memory)
		}
		switch {
		case handle == 0:
			value, err = l.open(&r)
		case r.Op == "close":
			l.close(handle)
		default:
			err = l.with(handle, func(o object) error {
				value, err = o.call(&r, m)
				return err
			})
		}
		return err
	})
	return encode(value, err)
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

func (l *Library) open(r *request) (any, error) {
	var (
		o      object
		config env.Config
		err    error
	)
	switch r.Op {
	case "environments":
		o, config, err = newEnvironments(r)
	case "evaluation":
		o, config, err = newEvaluation(r)
	default:
		err = unknownOp(r)
	}
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.objects == nil {
		l.objects = map[int64]*entry{}
	}
	l.last++
	l.objects[l.last] = &entry{object: o}
	return describe(l.last, config), nil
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
	case errors.Is(err, errPanic):
		return "panic"
	}
	return "invalid"
}

func unknownOp(r *request) error { return fmt.Errorf("unknown operation %q", r.Op) }
