package bridge

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// guidedSeats is the number of searches that share each call of the caller's network.
const guidedSeats = 32

// A relay runs searches that are guided by the caller's network, without calling back. They run until each
// waits for values or is done. The caller is then shown all the positions that wait, as one batch, tells
// their values, and asks for the next. Each seat has its own tasks, so the batches are the same in every run.
type relay struct {
	ctx    context.Context
	cancel context.CancelFunc
	space  env.ObservationSpace
	seats  []*seat
	// running counts the seats that neither wait nor are done, and present those that are not done.
	running, present sync.WaitGroup
	result           any // which the tasks fill in

	mu  sync.Mutex
	err error // the first task's that failed
	// shared is the time that each seat has had, if those that are not done share it equally. It was so at the time since.
	shared time.Duration
	since  time.Time
	live   int
}

// A seat does its tasks one after another.
type seat struct {
	*relay
	asked  *env.Observations // nil unless it waits
	values []value.Value
	told   chan struct{}
	player player // plays all of its games in an evaluation
}

// A guest is the caller's network as the evaluator of one agent, which may have another seat in each relay.
type guest struct {
	*seat
	ways int
}

// Ways is as [value.Net.Ways].
func (g *guest) Ways() int { return g.ways }

// Evaluate waits for the caller.
func (g *guest) Evaluate(b *value.Batch) ([]value.Value, error) {
	if g.ctx.Err() == nil {
		g.asked = b.Observe(g.space)
		g.running.Done()
		<-g.told
	}
	return g.values, g.ctx.Err()
}

// guidanceSettings are a request's part that says what the caller's network reads, if it has one.
type guidanceSettings struct {
	Network     string `json:"network"`
	NetworkWays int    `json:"network_ways"`
}

// relay does so many tasks. It answers with their "result", or else with the "handle" of a relay, and the "count" of positions that wait.
func (g guidanceSettings) relay(c call, game *engine.Game, tasks int, do func(s *seat, task int) error, result any) (any, error) {
	r, seats := &relay{result: result, since: time.Now()}, runtime.GOMAXPROCS(0)
	if g.Network != "" {
		kind, err := env.ParseObservation(g.Network)
		if err != nil {
			return nil, err
		}
		r.space, seats = kind.Space(game), guidedSeats
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	seats = min(seats, tasks)
	r.live = seats
	r.running.Add(seats)
	for i := range seats {
		s := &seat{relay: r, told: make(chan struct{})}
		r.seats = append(r.seats, s)
		r.present.Go(func() {
			defer r.running.Done()
			_, err := guard(func() (_ any, err error) {
				for task := i; task < tasks && err == nil && r.ctx.Err() == nil; task += seats {
					err = do(s, task)
				}
				return nil, err
			})
			r.leave(err)
		})
	}
	answer, err := r.wait(c.ctx)
	if _, waits := answer["count"]; !waits {
		r.close()
		return answer, err
	}
	return c.library.open(r, answer.with(r.space)), nil
}

// leave notes that a seat is done.
func (r *relay) leave(err error) {
	r.clock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.live--; err != nil {
		r.err = cmp.Or(r.err, err)
		r.cancel()
	}
}

// clock returns the time that a seat has had. With no network it has a core to itself.
func (r *relay) clock() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	passed := now.Sub(r.since)
	if r.space.Len() > 0 {
		passed /= time.Duration(r.live)
	}
	r.shared, r.since = r.shared+passed, now
	return r.shared
}

// wait lets the seats run until none can.
func (r *relay) wait(ctx context.Context) (description, error) {
	defer context.AfterFunc(ctx, r.cancel)()
	r.running.Wait()
	if err := cmp.Or(r.err, r.ctx.Err()); err != nil {
		return nil, err
	}
	if n := r.count(); n > 0 {
		return description{"count": n}, nil
	}
	return description{"result": r.result}, nil
}

func (r *relay) count() (n int) {
	for _, s := range r.seats {
		if s.asked != nil {
			n += s.asked.Len()
		}
	}
	return n
}

// show writes the observations of the positions that wait.
func (r *relay) show(c call, _ *none) (any, error) {
	dst, err := observations(r.space, c.memory.Observations, "observations", r.count())
	for i, at := 0, 0; i < len(r.seats) && err == nil; i++ {
		if asked := r.seats[i].asked; asked != nil {
			into := part(dst, at, at+asked.Len())
			copy(into.Floats, asked.Floats)
			copy(into.Cards, asked.Cards)
			copy(into.Tokens, asked.Tokens)
			at += asked.Len()
		}
	}
	return nil, err
}

// tell takes the scores of those positions.
func (r *relay) tell(c call, _ *none) (any, error) {
	scores, err := elements[float32](c.memory.Values, "values", r.count())
	if err != nil || len(scores) == 0 {
		return nil, cmp.Or(err, errors.New("no position waits"))
	}
	for _, s := range r.seats {
		if s.values = s.values[:0]; s.asked != nil {
			for _, score := range scores[:s.asked.Len()] {
				s.values = append(s.values, value.Scored(score))
			}
			scores = scores[s.asked.Len():]
		}
	}
	return nil, nil
}

// next lets the seats that wait go on with what they have been told, and answers as the relay's opening did.
func (r *relay) next(c call, _ *none) (any, error) {
	r.release()
	return r.wait(c.ctx)
}

func (r *relay) release() {
	for _, s := range r.seats {
		if s.asked != nil {
			s.asked = nil
			r.running.Add(1)
			s.told <- struct{}{}
		}
	}
}

func (r *relay) close() {
	r.cancel()
	r.release()
	r.present.Wait()
}
