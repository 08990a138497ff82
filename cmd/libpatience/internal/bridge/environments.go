package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/patience/patience/engine"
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
	players  map[int]*players // by the caller's numbers
}

func newEnvironments(r *request) (object, env.Config, error) {
	v, shape, err := r.vector(0)
	if err != nil {
		return nil, env.Config{}, err
	}
	e := environmentsOf(v, shape, r.Autoreset)
	return e, e.config, nil
}

func environmentsOf(v *env.Vector, shape shape, autoreset string) *environments {
	n := v.Len()
	return &environments{
		vector: v, config: v.Env(0).Config(), shape: shape, autoreset: autoreset,
		batch:    env.Batch{Rewards: make([]float64, n), Terminated: make([]bool, n), Truncated: make([]bool, n), Infos: make([]env.Info, n)},
		episodes: make([]int, n), players: map[int]*players{},
	}
}

func (e *environments) close() {}

func (e *environments) call(ctx context.Context, r *request, m *Memory) (any, error) {
	if r.Slot < 0 || r.Slot >= e.vector.Len() {
		return nil, fmt.Errorf("there is no environment %d", r.Slot)
	}
	switch r.Op {
	case "reset":
		if err := e.reset(r); err != nil {
			return nil, err
		}
		return nil, e.observe(m)
	case "restore":
		for i := range e.episodes {
			e.episodes[i]++
		}
		return nil, e.vector.UnmarshalBinary([]byte(r.State))
	case "observe":
		return nil, e.observe(m)
	case "clone":
		clone := environmentsOf(e.vector.Clone(), e.shape, e.autoreset)
		copy(clone.episodes, e.episodes)
		return clone, nil
	case "save":
		state, err := e.vector.MarshalBinary()
		return string(state), err
	case "text":
		return e.vector.Env(r.Slot).Render(), nil
	case "picture":
		return nil, drawPicture(m.Pixels, e.config.Game, e.vector.Env(r.Slot).View())
	case "act":
		return e.act(ctx, r)
	}
	return nil, unknownOp(r)
}

// reset begins a new episode in every slot, or in those that the request names. A slot takes its own
// seed or else the common one, and with a deal given, the seed fixes the later deals.
func (e *environments) reset(r *request) error {
	n := e.vector.Len()
	switch {
	case r.Seeds != nil && len(r.Seeds) != n:
		return fmt.Errorf("%d seeds are given for %d environments", len(r.Seeds), n)
	case r.Slots != nil && len(r.Slots) != n:
		return fmt.Errorf("reset_mask has %d values for %d environments", len(r.Slots), n)
	case r.Slots != nil && slices.Contains(r.Slots, false) && e.episodes[0] == 0:
		return fmt.Errorf("the first reset must be of every slot: %w", env.ErrNeedsReset)
	}
	deal, err := e.readDeal(r.Deal)
	for i := 0; i < n && err == nil; i++ {
		switch {
		case r.Slots != nil && !r.Slots[i]:
			continue
		case r.Seeds != nil && r.Seeds[i] != nil:
			err = e.vector.ResetAlone(i, *r.Seeds[i])
		case r.Seed != nil:
			err = e.vector.ResetSlot(i, *r.Seed)
		case deal == nil:
			_, err = e.vector.Env(i).Reset()
		}
		if e.episodes[i]++; err == nil && deal != nil {
			_, err = e.vector.Env(i).ResetTo(*deal)
		}
	}
	return err
}

// readDeal returns the deal of a game file's line, or nil for no line.
func (e *environments) readDeal(line []byte) (*engine.Layout, error) {
	if line == nil {
		return nil, nil
	}
	for record, err := range gamefile.Read("deal", bytes.NewReader(line)) {
		if err != nil {
			return nil, err
		}
		if record.Game.Hash() != e.config.Game.Hash() {
			return nil, fmt.Errorf("the deal is of %s, not %s", record.Game.Name(), e.config.Game.Name())
		}
		return new(record.Start.Layout()), nil
	}
	return nil, errors.New("no deal is given")
}

// observe writes the observations and masks.
func (e *environments) observe(m *Memory) error {
	b, err := e.shape.of(m)
	if err == nil {
		err = e.vector.Observe(e.onto(b))
		e.hideResets(b.masks)
	}
	return err
}

// over yields the slots whose episodes have ended, and wait for the caller to reset them.
func (e *environments) over(yield func(slot int) bool) {
	if e.autoreset != "" && e.autoreset != "Disabled" {
		return
	}
	for i := range e.vector.Len() {
		if e.vector.Env(i).Info().End != env.Playing && !yield(i) {
			return
		}
	}
}

// hideResets clears the masks of the slots that are over. The vector would offer them an action
// that resets them, which must be neither shown nor taken.
func (e *environments) hideResets(masks []bool) {
	for i := range e.over {
		clear(masks[i*e.shape.actions:][:e.shape.actions])
	}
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
	}
	for range e.over {
		return env.ErrNeedsReset
	}
	if err := e.vector.Step(b.actions, batch); err != nil {
		if cause := errors.Unwrap(err); cause != nil && e.autoreset == "" {
			return cause // without the slot's number
		}
		return err
	}
	e.hideResets(b.masks)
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
