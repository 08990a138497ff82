package bridge

import (
	"context"
	"errors"
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/dealid"
	"github.com/patience/patience/internal/nn/policynet"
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
	// indexes holds, for a slot whose deal was given or resampled, the index that it had in its source.
	indexes []int
	players map[int]*players // by the caller's numbers
	finder  *dealid.Finder
}

func newEnvironments(_ context.Context, r *request) (object, opened, error) {
	v, shape, err := r.vector(0)
	if err != nil {
		return nil, nil, err
	}
	e := environmentsOf(v, shape, r.Autoreset)
	return e, describeEnvironment(e.config.Game, &shape.observer), nil
}

func environmentsOf(v *env.Vector, shape shape, autoreset string) *environments {
	n := v.Len()
	e := &environments{
		vector: v, config: v.Env(0).Config(), shape: shape, autoreset: autoreset,
		batch:    env.Batch{Rewards: make([]float64, n), Infos: make([]env.Info, n)},
		episodes: make([]int, n), indexes: make([]int, n), players: map[int]*players{}, finder: new(dealid.Finder),
	}
	if shape.kind == policynet.Buried && autoreset == "SameStep" {
		e.batch.FinalViews = make([]engine.View, n)
	}
	return e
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
	case "masks":
		return nil, e.masks(m)
	case "clone":
		return e.clone(), nil
	case "copy":
		return e.fairCopy()
	case "limit":
		return nil, e.limit(r.MaxSteps)
	case "save":
		state, err := e.vector.MarshalBinary()
		return string(state), err
	case "text":
		return e.vector.Env(r.Slot).Render(), nil
	case "picture":
		return nil, drawPicture(m.Pixels, e.config.Game, e.vector.Env(r.Slot).View())
	case "act":
		return e.act(ctx, r)
	case "resample":
		return e.resample(r)
	case "position", "solve", "macros":
		return study(ctx, r, e.vector.Env(r.Slot))
	}
	return nil, unknownOp(r)
}

// observe writes the observations and masks, and the episodes so far.
func (e *environments) observe(m *Memory) error {
	b, err := e.shape.of(m)
	if err != nil {
		return err
	}
	for i := range b.outcomes {
		b.outcomes[i] = outcomeOf(0, new(e.vector.Env(i).Info()))
	}
	err = e.vector.Observe(e.onto(b.masks, b.observations, observations{}))
	e.complete(b)
	return err
}

// masks writes the masks alone.
func (e *environments) masks(m *Memory) error {
	masks, err := elements[bool](m.Masks, "masks", e.shape.envs*e.shape.actions)
	if err == nil {
		err = e.vector.Observe(&env.Batch{Masks: masks})
		e.clearOver(masks)
	}
	return err
}

// resample returns a single environment as [env.Env.Resample] does.
func (e *environments) resample(r *request) (any, error) {
	if e.vector.Len() != 1 || r.Seed == nil {
		return nil, errors.New("a resample is of one environment, and needs a seed")
	}
	twin := e.clone()
	if err := twin.vector.ResampleSlot(0, *r.Seed); err != nil {
		return nil, err
	}
	return twin, nil
}

func (e *environments) clone() *environments {
	twin := environmentsOf(e.vector.Clone(), e.shape, e.autoreset)
	copy(twin.episodes, e.episodes)
	for i := range twin.indexes {
		twin.indexes[i] = e.dealIndex(i)
	}
	twin.finder = e.finder
	return twin
}

// fairCopy returns a clone that knows no more than the player does.
func (e *environments) fairCopy() (any, error) {
	twin := e.clone()
	for i := range twin.vector.Len() {
		if err := twin.vector.Env(i).ForgetUnseen(); err != nil {
			return nil, err
		}
	}
	return twin, nil
}

// dealIndex returns the index of a slot's deal, from which an agent draws its randomness.
func (e *environments) dealIndex(slot int) int {
	if index := e.vector.Env(slot).DealIndex(); index >= 0 {
		return index
	}
	return e.indexes[slot]
}

// limit sets the step limit of every slot.
func (e *environments) limit(steps int) error {
	for i := range e.vector.Len() {
		if err := e.vector.Env(i).SetMaxSteps(steps); err != nil {
			return err
		}
	}
	e.config = e.vector.Env(0).Config()
	return nil
}

// join opens a vector that steps single environments together, and leaves their resets to them.
// The caller must not use it and them at once.
func (l *Library) join(r *request) (any, error) {
	var (
		envs  []*env.Env
		shape shape
	)
	for _, handle := range r.Members {
		if err := l.with(handle, func(o object) error {
			envs, shape = append(envs, o.(*environments).vector.Env(0)), o.(*environments).shape
			return nil
		}); err != nil {
			return nil, err
		}
	}
	v, err := env.Join(envs, r.Workers)
	if err != nil {
		return nil, err
	}
	shape.envs = v.Len()
	about := describeEnvironment(envs[0].Config().Game, &shape.observer)
	about["handle"] = l.add(environmentsOf(v, shape, "Disabled"))
	return about, nil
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

// onto returns the batch that has the vector write into the caller's buffers what it can.
func (e *environments) onto(masks []bool, now, final observations) *env.Batch {
	batch := e.batch
	batch.Masks = masks
	if e.shape.kind != policynet.Buried {
		batch.Dense, batch.Cards, batch.FinalDense, batch.FinalCards = now.floats, now.cards, final.floats, final.cards
	}
	return &batch
}

// complete writes the observations that the vector has no buffer for, and mends the masks.
func (e *environments) complete(b buffers) {
	if e.shape.kind == policynet.Buried {
		for i := range e.vector.Len() {
			e.shape.write(b.observations, i, e.vector.Env(i).View())
		}
	}
	e.clearOver(b.masks)
}

// clearOver clears the masks of the slots that are over. The vector offers them an action that
// resets them, which must be neither shown nor taken.
func (e *environments) clearOver(masks []bool) {
	for i := range e.over {
		clear(masks[i*e.shape.actions:][:e.shape.actions])
	}
}

func (e *environments) step(m *Memory) error {
	b, err := e.shape.of(m)
	var final observations
	if err == nil && e.autoreset == "SameStep" {
		final, err = e.shape.buffer(m.Final, "final observations", e.shape.envs)
	}
	if err != nil {
		return err
	}
	for range e.over {
		return env.ErrNeedsReset
	}
	batch := e.onto(b.masks, b.observations, final)
	if err := e.vector.Step(b.actions, batch); err != nil {
		if cause := errors.Unwrap(err); cause != nil && e.autoreset == "" {
			return cause // without the slot's number
		}
		return err
	}
	e.complete(b)
	for i := range batch.Infos {
		info := &batch.Infos[i]
		if b.outcomes[i] = outcomeOf(batch.Rewards[i], info); info.End == env.Playing {
			continue
		}
		if e.episodes[i]++; batch.FinalViews != nil {
			e.shape.write(final, i, &batch.FinalViews[i])
		}
	}
	return nil
}
