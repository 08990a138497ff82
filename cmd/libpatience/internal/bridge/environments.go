package bridge

import (
	"errors"

	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/dealid"
)

// environments are a vector, or a single environment as a vector of one that never
// resets itself.
type environments struct {
	vector    *env.Vector
	config    env.Config
	shape     shape
	autoreset string
	batch     env.Batch // of the buffers that are not the caller's
	// now and final are the caller's buffers during a call, which are here so that a step allocates nothing.
	now, final env.Observations
	// episodes changes, for a slot, whenever it leaves an episode.
	episodes []int
	// indexes holds, for a slot whose deal was given or resampled, the index that it had in its source.
	indexes []int
	players map[int]*players // by the caller's numbers
	finder  *dealid.Finder
}

func (l *Library) openEnvironments(_ call, r *vectorSettings) (any, error) {
	e, err := r.environments(0)
	if err != nil {
		return nil, err
	}
	return l.open(e, e.describe()), nil
}

func environmentsOf(v *env.Vector, shape shape, autoreset string) *environments {
	n := v.Len()
	return &environments{
		vector: v, config: v.Env(0).Config(), shape: shape, autoreset: autoreset,
		batch:    env.Batch{Rewards: make([]float64, n), Infos: make([]env.Info, n)},
		episodes: make([]int, n), indexes: make([]int, n), players: map[int]*players{}, finder: new(dealid.Finder),
	}
}

func (e *environments) describe() description {
	return describeGame(e.config.Game, e.config.Actions, e.shape.space)
}

func (e *environments) present() []*env.Env {
	envs := make([]*env.Env, e.vector.Len())
	for i := range envs {
		envs[i] = e.vector.Env(i)
	}
	return envs
}

func (e *environments) observe(c call, _ *none) (any, error) { return nil, e.show(c.memory) }

// show writes the observations and masks, and the episodes so far.
func (e *environments) show(m *Memory) error {
	defer e.forget()
	b, err := e.shape.of(m)
	if err != nil {
		return err
	}
	for i := range b.outcomes {
		b.outcomes[i] = outcomeOf(0, new(e.vector.Env(i).Info()))
	}
	err = e.vector.Observe(e.onto(b.masks, b.observations))
	e.clearOver(b.masks)
	return err
}

// masks writes the masks alone.
func (e *environments) masks(c call, _ *none) (any, error) {
	masks, err := elements[bool](c.memory.Masks, "masks", e.shape.envs*e.shape.actions)
	if err == nil {
		err = e.vector.Observe(&env.Batch{Masks: masks})
		e.clearOver(masks)
	}
	return nil, err
}

// dealIndex returns the index of a slot's deal, from which an agent draws its randomness.
func (e *environments) dealIndex(slot int) int {
	if index := e.vector.Env(slot).DealIndex(); index >= 0 {
		return index
	}
	return e.indexes[slot]
}

type limitRequest struct {
	MaxSteps int `json:"max_steps"`
}

// limit sets the step limit of every slot.
func (e *environments) limit(_ call, r *limitRequest) (any, error) {
	for i := range e.vector.Len() {
		if err := e.vector.Env(i).SetMaxSteps(r.MaxSteps); err != nil {
			return nil, err
		}
	}
	e.config = e.vector.Env(0).Config()
	return nil, nil
}

type joinRequest struct {
	// Members are the handles of single environments.
	Members []int64 `json:"members"`
	Workers int     `json:"workers"`
}

// join opens a vector that steps single environments together, and leaves their resets to them.
// The caller must not use it and them at once.
func (l *Library) join(_ call, r *joinRequest) (any, error) {
	var (
		envs  []*env.Env
		shape shape
	)
	for _, handle := range r.Members {
		if _, err := l.with(handle, func(o any) (any, error) {
			envs, shape = append(envs, o.(*environments).vector.Env(0)), o.(*environments).shape
			return nil, nil
		}); err != nil {
			return nil, err
		}
	}
	v, err := env.Join(envs, r.Workers)
	if err != nil {
		return nil, err
	}
	shape.envs = v.Len()
	e := environmentsOf(v, shape, "Disabled")
	return l.open(e, e.describe()), nil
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

// onto returns the batch that has the vector write into the caller's buffers.
func (e *environments) onto(masks []bool, now env.Observations) *env.Batch {
	batch := e.batch
	e.now, batch.Masks, batch.Observations = now, masks, &e.now
	return &batch
}

// forget lets go of the caller's buffers.
func (e *environments) forget() { e.now, e.final = env.Observations{}, env.Observations{} }

// clearOver clears the masks of the slots that are over. The vector offers them an action that
// resets them, which must be neither shown nor taken.
func (e *environments) clearOver(masks []bool) {
	for i := range e.over {
		clear(masks[i*e.shape.actions:][:e.shape.actions])
	}
}

func (e *environments) step(m *Memory) error {
	defer e.forget()
	b, err := e.shape.of(m)
	batch := e.onto(b.masks, b.observations)
	if err == nil && e.autoreset == "SameStep" {
		e.final, err = observations(e.shape.space, m.Final, "final observations", e.shape.envs)
		batch.FinalObservations = &e.final
	}
	if err != nil {
		return err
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
	e.clearOver(b.masks)
	for i := range batch.Infos {
		info := &batch.Infos[i]
		b.outcomes[i] = outcomeOf(batch.Rewards[i], info)
		if info.End != env.Playing {
			e.episodes[i]++
		}
	}
	return nil
}
