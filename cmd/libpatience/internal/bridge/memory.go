package bridge

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/patience/patience/env"
)

// A Region is some of the caller's memory, with its size in bytes.
type Region struct {
	Data unsafe.Pointer
	Size uintptr
}

// Memory is the caller's buffers for one call. None is kept after it.
type Memory struct {
	Actions Region // of int
	// Observations, Final and Rivals are of the type that [elementOf] names.
	Observations Region
	Masks        Region // of bool
	Outcomes     Region // of outcome
	Final        Region
	Pixels       Region // of byte
	Rivals       Region
	Nodes        Region // of int
	About        Region // of [env.Node]
	Values       Region // of float32
	// These are for a [Quick] operation.
	Number, MaxSteps uint64
}

// An outcome is one environment's part of a step. The Python package mirrors its layout.
type outcome struct {
	Reward, Return                 float64
	Steps, Cards                   int64
	End                            uint8
	Terminated, Truncated, Illegal bool
}

// outcomeOf returns the outcome of a step that paid reward and left an episode as info says.
func outcomeOf(reward float64, info *env.Info) outcome {
	return outcome{
		reward, info.Return, int64(info.Steps), int64(info.Cards),
		uint8(info.End), info.End != env.Playing && info.End != env.StepLimit, info.End == env.StepLimit, info.Illegal,
	}
}

// elements returns a region that must hold exactly n values.
func elements[T any](r Region, name string, n int) ([]T, error) {
	if n == 0 && r.Size == 0 {
		return []T{}, nil
	}
	var x T
	if size := uintptr(n) * unsafe.Sizeof(x); r.Data == nil || r.Size != size || uintptr(r.Data)%unsafe.Alignof(x) != 0 {
		return nil, fmt.Errorf("the buffer for %s must be %d aligned bytes, not %d", name, size, r.Size)
	}
	return unsafe.Slice((*T)(r.Data), n), nil
}

// all returns a region of any length.
func all[T any](r Region, name string) ([]T, error) {
	var x T
	return elements[T](r, name, int(r.Size/unsafe.Sizeof(x)))
}

// elementOf returns NumPy's name for the type of an observation's values, and the bytes of the whole observation.
func elementOf(s env.ObservationSpace) (name string, size int) {
	switch {
	case s.Limit() == 0:
		return "float32", 4 * s.Len()
	case s.Observation() == env.ObservationCards:
		return "uint8", s.Len()
	}
	return "int32", 4 * s.Len()
}

// observations returns a region that must hold exactly n of a space's.
func observations(s env.ObservationSpace, r Region, name string, n int) (o env.Observations, err error) {
	o.Space = s
	switch element, _ := elementOf(s); element {
	case "float32":
		o.Floats, err = elements[float32](r, name, n*s.Len())
	case "uint8":
		o.Cards, err = elements[uint8](r, name, n*s.Len())
	default:
		o.Tokens, err = elements[int32](r, name, n*s.Len())
	}
	return o, err
}

// part returns the observations from one up to another, in the same memory.
func part(o env.Observations, from, to int) env.Observations {
	from, to = from*o.Space.Len(), to*o.Space.Len()
	return env.Observations{Space: o.Space, Floats: span(o.Floats, from, to), Cards: span(o.Cards, from, to), Tokens: span(o.Tokens, from, to)}
}

func span[T any](values []T, from, to int) []T {
	return values[min(from, len(values)):min(to, len(values))]
}

// A shape gives the sizes of a batch's buffers.
type shape struct {
	envs, actions int
	space         env.ObservationSpace
}

// buffers are the regions that every step uses.
type buffers struct {
	actions      []int
	observations env.Observations
	masks        []bool
	outcomes     []outcome
}

func (s *shape) of(m *Memory) (b buffers, _ error) {
	var errs [4]error
	b.actions, errs[0] = elements[int](m.Actions, "actions", s.envs)
	b.observations, errs[1] = observations(s.space, m.Observations, "observations", s.envs)
	b.masks, errs[2] = elements[bool](m.Masks, "masks", s.envs*s.actions)
	b.outcomes, errs[3] = elements[outcome](m.Outcomes, "outcomes", s.envs)
	return b, errors.Join(errs[:]...)
}
