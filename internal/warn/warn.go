// Package warn tells the user of something that may not be what was meant, where no table's
// notes can.
package warn

import (
	"fmt"
	"os"
	"sync"
)

var (
	mu    sync.Mutex
	given = map[string]bool{}
	show  = func(text string) {
		if !given[text] {
			given[text] = true
			fmt.Fprintln(os.Stderr, "patience: warning:", text)
		}
	}
)

// Printf gives a warning: once on standard error, unless [Divert] was called.
func Printf(format string, args ...any) {
	mu.Lock()
	defer mu.Unlock()
	show(fmt.Sprintf(format, args...))
}

// Divert sends later warnings to f, one call at a time.
func Divert(f func(text string)) {
	mu.Lock()
	defer mu.Unlock()
	show = f
}
