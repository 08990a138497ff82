// Package limit holds the limits that commands, configs and libraries share. All are far
// above real use, and serve to refuse a mistyped number at once.
package limit

import (
	"cmp"
	"fmt"
	"runtime"
)

const (
	// Workers is the most goroutines that work at once.
	Workers = 1024
	// Episodes is the most deals in a pool, and the most that one agent plays of one source.
	Episodes = 1_000_000_000
	// StoredSteps is the highest step limit of a run, which stores each episode in one row.
	StoredSteps = 100_000
	// EnvSteps is the highest step limit of an environment.
	EnvSteps = 1_000_000
)

// DefaultWorkers returns the number of workers where none is given: one a core.
func DefaultWorkers() int { return min(runtime.GOMAXPROCS(0), Workers) }

// WorkerCount checks a number of workers, of which 0 means one a core.
func WorkerCount(asked int) (int, error) {
	if asked < 0 || asked > Workers {
		return 0, fmt.Errorf("the number of workers must be from 1 to %d, not %d", Workers, asked)
	}
	return cmp.Or(asked, DefaultWorkers()), nil
}
