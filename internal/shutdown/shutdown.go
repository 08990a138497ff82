// Package shutdown lets work that is being saved outlast the deadline of an interrupted command.
package shutdown

import "sync"

var saving sync.RWMutex

// Delay keeps [Await] waiting until done is called.
func Delay() (done func()) {
	saving.RLock()
	return saving.RUnlock
}

// Await returns once nothing is being saved.
func Await() {
	saving.Lock()
	defer saving.Unlock()
}
