package env

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/macro"
)

// ActionsOf returns the actions that play some moves from the view, and changes nothing. It goes by the
// true order of the unseen cards that the moves draw.
//
// Macro actions make the same moves that cannot be taken back, in the same order but for safe
// cards, which go home sooner. Whole is false if they get only part of the way, as when the moves
// need a way to freeze cards that no action offers.
func (e *Env) ActionsOf(moves []engine.Move) (actions []int, whole bool, err error) {
	if !e.started {
		return nil, false, ErrNeedsReset
	}
	s, ordinary := e.state, NewActionSpace(e.config.Game)
	for i, m := range moves {
		if !s.Legal(m) {
			return nil, false, fmt.Errorf("move %d, %v, is illegal", i+1, m)
		}
		actions = append(actions, ordinary.Action(&s.View, m))
		s.Do(m)
	}
	if e.macro == nil {
		return actions, true, nil
	}
	f := follower{trail: macro.NewTrail(e.state, moves), seen: map[uint64]bool{}, reached: -1}
	f.trials = trialsEach * (f.trail.Len() + 1)
	start := e.Clone()
	start.macro.actions = nil
	if err := start.SetMaxSteps(limit.EnvSteps); err != nil {
		return nil, false, err
	}
	whole = f.follow(start, f.trail.Next(&start.macro.path, 0))
	return f.actions, whole, nil
}

// trialsEach bounds the search for macro actions, for each position of the trail.
const trialsEach = 50

// A follower searches, depth first, for the macro actions that follow a trail.
type follower struct {
	trail  *macro.Trail
	seen   map[uint64]bool
	trials int
	// actions get furthest of those tried, which is up to the position reached.
	actions []int
	reached int
}

// follow goes on from e, which has passed the positions before next, and reports whether it passes all.
func (f *follower) follow(e *Env, next int) bool {
	if next > f.reached {
		f.reached, f.actions = next, e.macro.actions
	}
	if next == f.trail.Len() {
		return true
	}
	if f.trials--; f.trials < 0 || !e.playing() {
		return false
	}
	type step struct {
		*Env
		next, distance int
	}
	var steps []step
	path := &e.macro.path
	for _, o := range f.trail.Toward(path, next) {
		after := e.Clone()
		after.play(o.Action, engine.NoMove, false)
		steps = append(steps, step{after, f.trail.Next(&after.macro.path, next), f.trail.Distance(&after.macro.path, next)})
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Or(b.next-a.next, a.distance-b.distance) })
	for _, s := range steps {
		if key := s.macro.path.Key(); !f.seen[key] {
			if f.seen[key] = true; f.follow(s.Env, s.next) {
				return true
			}
		}
	}
	return false
}
