// Package dirlock keeps two processes from writing to one folder.
package dirlock

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/patience/patience/internal/files/userfile"
)

// Name is the file in a folder that bears its lock. It is never removed: a
// process that had already opened it would then lock a file that no other sees.
const Name = ".lock"

// Lock makes dir if need be, and takes its lock or fails at once. The system
// frees the lock when the process ends, however it ends.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, userfile.PathError(dir, err)
	}
	lock := flock.New(filepath.Join(dir, Name), flock.SetPermissions(0o666))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, userfile.PathError(dir, err)
	case !locked:
		return nil, fmt.Errorf("%s: another run is using this folder", dir)
	}
	return func() { _ = lock.Unlock() }, nil
}
