// Package team shares work among cores in runs that may last only microseconds.
package team

import (
	"runtime"
	"sync/atomic"
	"time"
)

// linger is how long a helper waits for the next run before it ends. Waking a
// sleeping core can take as long as a whole run.
const linger = 200 * time.Microsecond

// A Job does the items from one up to another. No two calls at once have the same worker.
type Job func(worker, from, to int)

// A Team does a job's items in parallel and without allocating. Each worker has its own
// share, so that items stay in one core's cache from run to run, and helps with the
// others' when it is done. So a run never waits for a helper to start. It needs no closing.
//
// Spinning pays only while each worker has a core to itself. When they have not, as a [pacer]
// finds, the caller works alone for a while.
type Team struct {
	job     Job // of this run; only a worker that has taken some of its items may read it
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
	left   atomic.Uint64 // a span
	helped atomic.Bool   // whether help is running
	help   func()
	_      [104]byte // keeps each span in its own cache line
}

// A span is the items that are left of a share, and how many to take at a time. It is one word, so
// that a helper that comes late never mixes two runs.
type span uint64

const (
	itemBits = 24
	itemMask = 1<<itemBits - 1
)

func newSpan(from, to, chunk int) span {
	return span(from) | span(to)<<itemBits | span(chunk)<<(2*itemBits)
}

// first returns the items to take next, which may be none.
func (s span) first() (from, to int) {
	from = int(s & itemMask)
	return from, min(from+int(s>>(2*itemBits)), int(s>>itemBits&itemMask))
}

// New returns a team of at most so many workers.
func New(workers int) *Team {
	t := &Team{shares: make([]share, max(1, min(workers, runtime.GOMAXPROCS(0)))), finished: make(chan struct{}, 1)}
	for w := range t.shares {
		t.shares[w].help = func() { t.help(w) }
	}
	return t
}

// Workers returns the number of workers, which a [Job] counts from 0.
func (t *Team) Workers() int { return len(t.shares) }

// Run does so many items, fewer than 2²⁴, and returns when all are done. Workers that share them take
// a chunk at a time. A worker's panic becomes the caller's.
func (t *Team) Run(items, chunk int, job Job) {
	if len(t.shares) == 1 || items <= chunk || t.pacer.resting() {
		job(0, 0, items)
		return
	}
	began := time.Now()
	t.job = job
	t.lingers.Store(t.pacer.worthLingering(began))
	t.pending.Store(int64(items))
	workers := min(len(t.shares), items)
	for w := range workers {
		t.shares[w].left.Store(uint64(newSpan(w*items/workers, (w+1)*items/workers, chunk)))
	}
	t.runs.Add(1)
	for w := 1; w < workers; w++ {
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
	t.pacer.record(own > 0 && own < items, time.Since(began) > 2*worked+linger)
	if fault := t.fault.Swap(nil); fault != nil {
		panic(*fault)
	}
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
func (t *Team) work(worker int) (done int) {
	for w := range t.shares {
		for s := &t.shares[(worker+w)%len(t.shares)]; ; {
			left := s.left.Load()
			from, to := span(left).first()
			if from == to {
				break
			}
			if s.left.CompareAndSwap(left, left+uint64(to-from)) {
				t.do(worker, from, to)
				done += to - from
			}
		}
	}
	t.pending.Add(int64(-done))
	return done
}

func (t *Team) do(worker, from, to int) {
	defer func() {
		if r := recover(); r != nil {
			t.fault.Store(new(r))
		}
	}()
	t.job(worker, from, to)
}
