package env

import (
	"sync"
	"sync/atomic"
)

// minShare is the fewest items that are worth waking another core for.
const minShare = 32

// A team calls a function on each of a fixed number of items, in parallel and
// without allocating. Each worker has its own share, so that items stay in one
// core's cache, and helps with the others' when it is done.
type team struct {
	do      func(item int)
	shares  []share
	helpers []func()
	done    sync.WaitGroup
	fault   atomic.Pointer[any]
}

type share struct {
	next       atomic.Int64
	start, end int64
	_          [104]byte // keeps each counter in its own cache line
}

func newTeam(workers, items int, do func(item int)) *team {
	workers = max(1, min(workers, items/minShare))
	t := &team{do: do, shares: make([]share, workers)}
	for w := range workers {
		t.shares[w].start, t.shares[w].end = int64(w*items/workers), int64((w+1)*items/workers)
		if w > 0 {
			t.helpers = append(t.helpers, func() {
				defer t.done.Done()
				t.work(w)
			})
		}
	}
	return t
}

// run returns when every item is done. A worker's panic becomes the caller's.
func (t *team) run() {
	for w := range t.shares {
		t.shares[w].next.Store(t.shares[w].start)
	}
	t.done.Add(len(t.helpers))
	for _, help := range t.helpers {
		go help()
	}
	t.work(0)
	t.done.Wait()
	if fault := t.fault.Swap(nil); fault != nil {
		panic(*fault)
	}
}

func (t *team) work(worker int) {
	defer func() {
		if r := recover(); r != nil {
			t.fault.Store(new(r))
		}
	}()
	const chunk = 8
	for w := range t.shares {
		s := &t.shares[(worker+w)%len(t.shares)]
		for s.next.Load() < s.end {
			end := s.next.Add(chunk)
			for item := end - chunk; item < min(end, s.end); item++ {
				t.do(int(item))
			}
		}
	}
}
