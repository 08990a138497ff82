package env

import (
	"math/rand/v2"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/dense"
)

// Clone returns an independent copy, which will also be dealt the same later deals.
// A clone knows the true order of the unseen cards: to plan fairly, use
// [Env.Resample] or [engine.View.Sample].
func (e *Env) Clone() *Env {
	c := *e
	c.log = append(slices.Grow([]engine.Move(nil), cap(e.log)), e.log...)
	c.offered, c.encoder, c.changes, c.replayed = slices.Clone(e.offered), nil, dense.Changes{}, nil
	if e.macro != nil {
		c.macro = &macroPlay{actions: slices.Clone(e.macro.actions)}
		c.macro.path.CopyFrom(&e.macro.path)
	}
	return &c
}

// Resample returns a copy that knows no more than the player does. Its unseen cards are in a
// new order, which depends on seed and the view alone, and its later deals are those of seed.
func (e *Env) Resample(seed uint64) (*Env, error) {
	c := e.Clone()
	if err := c.resample(seed); err != nil {
		return nil, err
	}
	c.dealer = e.dealer.seeded(seed)
	return c, nil
}

// KnowsUnseen reports whether the environment holds what the player must not know: the true order
// of cards that are unseen. A resample does not, until it is reset.
func (e *Env) KnowsUnseen() bool { return !e.resampled && e.View().Hidden() > 0 }

// ForgetUnseen makes a clone fit for a fair search. If it [Env.KnowsUnseen], it puts those cards in
// a new order, which depends on the view alone. Its later deals stay.
func (e *Env) ForgetUnseen() error {
	if !e.KnowsUnseen() {
		return nil
	}
	return e.resample(e.View().Hash())
}

// resampleStream keeps the orders of [Env.Resample] apart from other uses of a seed.
const resampleStream = 0x7265_7361_6d70_6c65

func (e *Env) resample(seed uint64) error {
	start, err := e.Deal()
	if err != nil {
		return err
	}
	state := e.View().Sample(rand.New(rand.NewPCG(seed, resampleStream)))
	start.Foresee(&state)
	e.state, e.given, e.index, e.resampled = state, &start, 0, true
	return nil
}

// Clone returns an independent copy, as [Env.Clone] does of each slot.
func (v *Vector) Clone() *Vector {
	envs := make([]*Env, v.Len())
	for i := range envs {
		envs[i] = v.Env(i).Clone()
	}
	return join(envs, v.workers)
}

// ResampleSlot replaces slot i by its [Env.Resample].
func (v *Vector) ResampleSlot(i int, seed uint64) error {
	twin, err := v.Env(i).Resample(seed)
	if err == nil {
		v.Env(i).become(twin)
	}
	return err
}

// become makes e the other environment, but keeps the memory that it shares with its vector.
func (e *Env) become(other *Env) {
	other.offered = append(e.offered[:0], other.offered...)
	*e = *other
}
