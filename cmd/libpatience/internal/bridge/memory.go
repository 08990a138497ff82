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
	// Observations and Final are of float32, or of bytes for the cards observation.
	Observations Region
	Masks        Region // of bool
	Outcomes     Region // of outcome
	Final        Region
	Pixels       Region // of byte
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
	var x T
	if size := uintptr(n) * unsafe.Sizeof(x); r.Data == nil || r.Size != size || uintptr(r.Data)%unsafe.Alignof(x) != 0 {
		return nil, fmt.Errorf("the buffer for %s must be %d aligned bytes, not %d", name, size, r.Size)
	}
	return unsafe.Slice((*T)(r.Data), n), nil
}

// A shape gives the sizes of a batch's buffers.
type shape struct {
	envs, actions int
	observer
}

// buffers are the regions that every step uses.
type buffers struct {
	actions []int
	observations
	masks    []bool
	outcomes []outcome
}

func (s *shape) of(m *Memory) (b buffers, _ error) {
	var errs [4]error
	b.actions, errs[0] = elements[int](m.Actions, "actions", s.envs)
	b.observations, errs[1] = s.buffer(m.Observations, "observations", s.envs)
	b.masks, errs[2] = elements[bool](m.Masks, "masks", s.envs*s.actions)
	b.outcomes, errs[3] = elements[outcome](m.Outcomes, "outcomes", s.envs)
	return b, errors.Join(errs[:]...)
}
