// Package team shares the slots of a vector environment among cores.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// minShare is the fewest items that are worth another core.
	minShare = 32
	// linger is how long a helper waits for the next run before it ends. Waking a
	// sleeping core can take as long as a whole run.
	linger = 200 * time.Microsecond
)

// A Team calls a function on each of a fixed number of items, in parallel and
// without allocating. Each worker has its own share, so that items stay in one
// core's cache, and helps with the others' when it is done. So a run never waits
// for a helper to start.
//
// Spinning pays only while each worker has a core to itself. When they have not, as a [pacer]
// finds, the caller works alone for a while.
type Team struct {
	do      func(item int)
	items   int64
	shares  []share
	runs    atomic.Uint64
	pending atomic.Int64 // the items of this run that are not done
	fault   atomic.Pointer[any]

	pacer pacer
	// lingers is set while runs follow each other closely enough to be waited for.
	lingers atomic.Bool
	// finished is how a helper that does the last item wakes the caller.
	finished chan struct{}
}

type share struct {
	next       atomic.Int64
	start, end int64
	helped     atomic.Bool // whether help is running
	help       func()
	_          [88]byte // keeps each counter in its own cache line
}

// New returns a team of at most so many workers, which calls do on the items from 0.
func New(workers, items int, do func(item int)) *Team {
	workers = max(1, min(workers, items/minShare, runtime.GOMAXPROCS(0)))
	t := &Team{do: do, items: int64(items), shares: make([]share, workers), finished: make(chan struct{}, 1)}
	for w := range workers {
		s := &t.shares[w]
		s.start, s.end, s.help = int64(w*items/workers), int64((w+1)*items/workers), func() { t.help(w) }
	}
	return t
}

// Run returns when every item is done. A worker's panic becomes the caller's.
func (t *Team) Run() {
	if len(t.shares) == 1 || t.pacer.resting() {
		t.doAll(0, t.items)
	} else {
		t.share()
	}
	if fault := t.fault.Swap(nil); fault != nil {
		panic(*fault)
	}
}

func (t *Team) share() {
	began := time.Now()
	t.lingers.Store(t.pacer.worthLingering(began))
	t.pending.Store(t.items)
	for w := range t.shares {
		t.shares[w].next.Store(t.shares[w].start)
	}
	t.runs.Add(1)
	for w := 1; w < len(t.shares); w++ {
		if s := &t.shares[w]; !s.helped.Swap(true) {
			go s.help()
		}
	}
	own := t.work(0)
	worked := time.Since(began)
	if !spin(func() bool { return t.pending.Load() == 0 }) {
		for t.pending.Load() != 0 {
			<-t.finished // which may be left from an earlier run
		}
	}
	t.pacer.record(own > 0 && own < t.items, time.Since(began) > 2*worked+linger)
}

func (t *Team) help(worker int) {
	defer t.shares[worker].helped.Store(false)
	for {
		run := t.runs.Load()
		if t.work(worker) > 0 && t.pending.Load() == 0 {
			select {
			case t.finished <- struct{}{}:
			default:
			}
		}
		if !t.lingers.Load() || !spin(func() bool { return t.runs.Load() != run }) {
			return
		}
	}
}

// spin reports whether done came true within linger. It does not yield, which in a
// call from C would put the thread to sleep.
func spin(done func() bool) bool {
	for began := time.Now(); !done(); {
		if time.Since(began) > linger {
			return false
		}
	}
	return true
}

// work does items until none is left, and returns how many.
func (t *Team) work(worker int) (done int64) {
	const chunk = 8
	for w := range t.shares {
		s := &t.shares[(worker+w)%len(t.shares)]
		for s.next.Load() < s.end {
			if from := s.next.Add(chunk) - chunk; from < s.end {
				to := min(from+chunk, s.end)
				t.doAll(from, to)
				done += to - from
			}
		}
	}
	t.pending.Add(-done)
	return done
}

func (t *Team) doAll(from, to int64) {
	defer func() {
		if r := recover(); r != nil {
			t.fault.Store(new(r))
		}
	}()
	for item := from; item < to; item++ {
		t.do(int(item))
	}
}
