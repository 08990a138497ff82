package bridge

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
)

// environments are a vector, or a single environment as a vector of one that never
// resets itself.
type environments struct {
	vector    *env.Vector
	config    env.Config
	shape     shape
	autoreset string
	batch     env.Batch // of the buffers that are not the caller's
	// episodes changes, for a slot, whenever it leaves an episode.
	episodes []int
	players  map[string]*players
}

func newEnvironments(r *request) (object, env.Config, error) {
	v, shape, err := r.vector(0)
	if err != nil {
		return nil, env.Config{}, err
	}
	n := v.Len()
	e := &environments{
		vector: v, config: v.Env(0).Config(), shape: shape, autoreset: r.Autoreset,
		batch:    env.Batch{Rewards: make([]float64, n), Terminated: make([]bool, n), Truncated: make([]bool, n), Infos: make([]env.Info, n)},
		episodes: make([]int, n), players: map[string]*players{},
	}
	return e, e.config, nil
}

func (e *environments) close() {}

func (e *environments) call(r *request, m *Memory) (any, error) {
	if r.Slot < 0 || r.Slot >= e.vector.Len() {
		return nil, fmt.Errorf("there is no environment %d", r.Slot)
	}
	switch r.Op {
	case "reset", "restore":
		return nil, e.begin(r, m)
	case "save":
		state, err := e.vector.MarshalBinary()
		return string(state), err
	case "text":
		return e.vector.Env(r.Slot).Render(), nil
	case "picture":
		return nil, drawPicture(m.Pixels, e.config.Game, e.vector.Env(r.Slot).View())
	case "act":
		return e.act(r)
	}
	return nil, unknownOp(r)
}

// begin resets or restores the environments, and writes their observations.
func (e *environments) begin(r *request, m *Memory) error {
	b, err := e.shape.of(m)
	if err != nil {
		return err
	}
	switch {
	case r.Op == "restore":
		err = e.vector.UnmarshalBinary([]byte(r.State))
	case r.Deal != nil:
		err = e.resetTo(r)
	case r.Seed != nil:
		err = e.vector.ResetSeed(*r.Seed, &env.Batch{})
	default:
		err = e.vector.Reset(&env.Batch{})
	}
	if err != nil {
		return err
	}
	for i := range e.episodes {
		e.episodes[i]++
	}
	err = e.vector.Observe(e.onto(b))
	if e.over() {
		clear(b.masks)
	}
	return err
}

// over reports whether a single environment's episode has ended. The vector would
// offer an action that resets it, which must be neither shown nor taken.
func (e *environments) over() bool {
	return e.autoreset == "" && e.vector.Env(0).Info().End != env.Playing
}

// resetTo starts every slot on the deal of a game file's line. A seed fixes the later deals.
func (e *environments) resetTo(r *request) error {
	for record, err := range gamefile.Read("deal", bytes.NewReader(r.Deal)) {
		if err != nil {
			return err
		}
		if record.Game.Hash() != e.config.Game.Hash() {
			return fmt.Errorf("the deal is of %s, not %s", record.Game.Name(), e.config.Game.Name())
		}
		if r.Seed != nil {
			err = e.vector.ResetSeed(*r.Seed, &env.Batch{})
		}
		for i := 0; i < e.vector.Len() && err == nil; i++ {
			_, err = e.vector.Env(i).ResetTo(record.Start.Layout())
		}
		return err
	}
	return errors.New("no deal is given")
}

// onto returns the batch that writes observations into the caller's buffers.
func (e *environments) onto(b buffers) *env.Batch {
	batch := e.batch
	batch.Dense, batch.Masks = b.dense, b.masks
	return &batch
}

func (e *environments) step(m *Memory) error {
	b, err := e.shape.of(m)
	if err != nil {
		return err
	}
	batch := e.onto(b)
	if e.autoreset == "SameStep" {
		if batch.FinalDense, err = elements[float32](m.FinalDense, "final observations", len(b.dense)); err != nil {
			return err
		}
	} else if e.over() {
		return env.ErrNeedsReset
	}
	if err := e.vector.Step(b.actions, batch); err != nil {
		if cause := errors.Unwrap(err); cause != nil && e.autoreset == "" {
			return cause // without the slot's number
		}
		return err
	}
	if e.over() {
		clear(b.masks)
	}
	for i, info := range batch.Infos {
		b.outcomes[i] = outcome{
			batch.Rewards[i], info.Return, int64(info.Steps), int64(info.Cards),
			uint8(info.End), batch.Terminated[i], batch.Truncated[i], info.Illegal,
		}
		if info.End != env.Playing {
			e.episodes[i]++
		}
	}
	return nil
}
