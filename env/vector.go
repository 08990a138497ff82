package env

import (
	"fmt"
	"unsafe"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/stepkernel"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/team"
)

const (
	maxEnvs = 1 << 16
	// A worker is worth having for leastShare slots, and takes a chunk at a time.
	leastShare = 32
	chunk      = 16
)

// A Vector steps many environments at once. Of n slots, slot i plays the source's
// deals i, i+n, i+2n and so on, so results do not depend on the number of workers.
// Use it from one goroutine at a time. It needs no closing.
type Vector struct {
	slots      []slot
	denseLen   int
	cardsLen   int
	numActions int
	workers    int
	team       *team.Team
	job        team.Job // steps
	// These are of the call in progress.
	actions []int
	out     Batch
}

type slot struct {
	*Env
	// allowed is the Env's offered set. All slots' lie side by side, so that Step can
	// check most actions without pulling positions out of other cores' caches.
	allowed actionSet
	err     error
}

// NewVector returns n environments that run on so many workers, or on all cores if
// workers is 0. They must be reset before their first step.
func NewVector(c Config, n, workers int) (*Vector, error) {
	c, err := c.complete()
	if err != nil {
		return nil, err
	}
	if workers, err = workersFor(n, workers); err != nil {
		return nil, err
	}
	setting, first := newSetting(c), newDealer(c, n)
	words := setting.actions.words()
	sets, envs, all := make(actionSet, n*words), make([]Env, n), make([]*Env, n)
	for i := range envs {
		envs[i], all[i] = newEnv(setting, first.skip(i)), &envs[i]
		envs[i].offered = sets[i*words:][:words]
	}
	return join(all, workers), nil
}

// workersFor checks the size of a vector, and returns the number of its workers.
func workersFor(n, workers int) (int, error) {
	if n < 1 || n > maxEnvs {
		return 0, fmt.Errorf("the number of environments must be from 1 to %d, not %d", maxEnvs, n)
	}
	return limit.WorkerCount(workers)
}

// Join returns a vector that steps environments of one game together. They are not copied, so
// each keeps its own deals and settings, and may be used by itself between the vector's calls.
func Join(envs []*Env, workers int) (*Vector, error) {
	workers, err := workersFor(len(envs), workers)
	if err != nil {
		return nil, err
	}
	joined := map[*Env]bool{}
	for i, e := range envs {
		if joined[e] || e.config.Game.Hash() != envs[0].config.Game.Hash() || e.actions != envs[0].actions {
			return nil, fmt.Errorf("environment %d has another game or other actions than the first, or is given twice", i)
		}
		joined[e] = true
	}
	return join(envs, workers), nil
}

func join(envs []*Env, workers int) *Vector {
	first := envs[0]
	v := &Vector{
		workers: workers, slots: make([]slot, len(envs)),
		denseLen: first.DenseSpace().Len(), cardsLen: first.cards.Len(), numActions: first.actions.Len(),
	}
	for i, e := range envs {
		v.slots[i] = slot{Env: e, allowed: e.offered}
	}
	v.team, v.job = team.New(min(workers, len(envs)/leastShare)), v.steps
	return v
}

// Len returns the number of environments.
func (v *Vector) Len() int { return len(v.slots) }

// Env returns the environment in slot i. Between the vector's calls it may be read,
// stepped or reset by itself.
func (v *Vector) Env(i int) *Env { return v.slots[i].Env }

// Reset begins every slot's next deal, and writes what [Vector.Observe] does.
func (v *Vector) Reset(out *Batch) error {
	return v.reset(out, func(i int) dealer { return v.slots[i].dealer })
}

// ResetSeed is like [Vector.Reset], but starts on the first deals of seed.
func (v *Vector) ResetSeed(seed uint64, out *Batch) error {
	first := v.slots[0].dealer.seeded(seed)
	return v.reset(out, first.skip)
}

// ResetSlot does to slot i alone what [Vector.ResetSeed] does to every slot.
func (v *Vector) ResetSlot(i int, seed uint64) error {
	_, err := v.Env(i).resetFrom(v.Env(i).dealer.seeded(seed).skip(i))
	return err
}

// ResetAlone gives slot i a seed of its own: it then plays all of that seed's deals, as an
// [Env] does after [Env.ResetSeed].
func (v *Vector) ResetAlone(i int, seed uint64) error {
	d := v.Env(i).dealer.seeded(seed)
	d.alone = true
	_, err := v.Env(i).resetFrom(d)
	return err
}

func (v *Vector) reset(out *Batch, dealerOf func(slot int) dealer) error {
	if err := v.check(out); err != nil {
		return err
	}
	for i, s := range v.slots {
		if _, err := s.resetFrom(dealerOf(i)); err != nil {
			return err
		}
	}
	return v.Observe(out)
}

// Observe writes the present observations, Views and Masks.
func (v *Vector) Observe(out *Batch) error {
	if err := v.check(out); err != nil {
		return err
	}
	for i := range v.slots {
		v.observe(i, out)
	}
	return nil
}

// describe writes slot i's part of each buffer that is not empty.
func (v *Vector) describe(i int, dense []float32, cards []uint8, other *Observations) {
	e := v.slots[i].Env
	if len(dense) > 0 {
		e.Dense(dense[i*v.denseLen:])
	}
	if other != nil {
		e.Observe(other, i)
	}
	if len(cards) > 0 {
		e.Cards(cards[i*v.cardsLen:])
	}
}

func (v *Vector) observe(i int, out *Batch) {
	e := v.slots[i].Env
	v.describe(i, out.Dense, out.Cards, out.Observations)
	if len(out.Views) > 0 {
		out.Views[i] = *e.View()
	}
	if len(out.Masks) > 0 {
		mask := out.Masks[i*v.numActions:]
		if e.Mask(mask); e.awaitsReset() {
			mask[ActionConcede] = true
		}
	}
}

// Step plays an action in every slot. If one is illegal, no slot moves.
func (v *Vector) Step(actions []int, out *Batch) error {
	if len(actions) != v.Len() {
		return fmt.Errorf("%d actions are given for %d environments", len(actions), v.Len())
	}
	if err := v.check(out); err != nil {
		return err
	}
	for i, action := range actions {
		s := &v.slots[i]
		if s.allowed.has(action) || s.awaitsReset() {
			continue
		}
		if _, _, err := s.decode(action); err != nil {
			return fmt.Errorf("environment %d: %w", i, err)
		}
	}
	v.actions, v.out = actions, *out
	v.team.Run(v.Len(), chunk, v.job)
	v.actions, v.out = nil, Batch{}
	var first error
	for i := len(v.slots) - 1; i >= 0; i-- {
		if s := &v.slots[i]; s.err != nil {
			first, s.err = fmt.Errorf("environment %d: %w", i, s.err), nil
		}
	}
	return first
}

// steps steps some slots. In a large vector they have left the cache, so it asks ahead for their
// memory: for a slot itself, and once that is there, for what it points to.
func (v *Vector) steps(_, from, to int) {
	for i := from; i < to; i++ {
		var log *engine.Move
		if i+1 < to { // a slot beyond may be another worker's
			next := v.slots[i+1].Env
			if n := len(next.log); n > 0 {
				log = &next.log[n-1]
			}
		}
		later := v.slots[min(i+2, len(v.slots)-1)].Env
		stepkernel.Prefetch(later, unsafe.Offsetof(later.state)+unsafe.Sizeof(later.state.View), log)
		v.step(i)
	}
}

func (v *Vector) step(i int) {
	s, out := &v.slots[i], &v.out
	var reward float64
	if s.awaitsReset() {
		s.reset()
	} else {
		m, illegal, _ := s.decode(v.actions[i]) // which Step has checked
		reward = s.play(v.actions[i], m, illegal)
	}
	put(out.Rewards, i, reward)
	put(out.Terminated, i, s.info.End.terminates())
	put(out.Truncated, i, s.info.End == StepLimit)
	put(out.Infos, i, s.info)
	if !s.playing() {
		v.describe(i, out.FinalDense, out.FinalCards, out.FinalObservations)
		put(out.FinalViews, i, *s.View())
		if !s.config.NextStepReset {
			s.reset()
		}
	}
	v.observe(i, out)
}

// reset writes to the slot only if it fails, so that the caller's core keeps its copy.
func (s *slot) reset() {
	if _, err := s.Reset(); err != nil {
		s.err = err
	}
}

func (e *Env) awaitsReset() bool { return e.config.NextStepReset && e.info.End != Playing }

// put stores x in a buffer that may be empty.
func put[T any](buffer []T, i int, x T) {
	if i < len(buffer) {
		buffer[i] = x
	}
}
