package atomicfile

import "sync"

var saving sync.RWMutex

// Saving marks the writing of files that belong together, until done is called. It lets that outlast
// the deadline of an interrupted command.
func Saving() (done func()) {
	saving.RLock()
	return saving.RUnlock
}

// AwaitSaving returns once nothing is being saved.
func AwaitSaving() {
	saving.Lock()
	defer saving.Unlock()
}
