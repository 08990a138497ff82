package atomicfile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"sync"
)

// unfinished holds the names of this process's temporary files.
var unfinished sync.Map

// newTemporary creates the file that is to become target, with the permissions that the umask
// allows. It first removes those that a killed process left of the same target.
func newTemporary(target string) (*os.File, error) {
	dir, name := filepath.Dir(target), filepath.Base(target)
	Sweep(dir, func(of string) bool { return of == name })
	f, err := os.OpenFile(filepath.Join(dir, fmt.Sprintf(".%s.%d.tmp", name, rand.Uint32())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		hold(f)
		unfinished.Store(f.Name(), nil)
	}
	return f, err
}

// discard removes a temporary file. After the rename its calls fail, harmlessly.
func discard(f *os.File) {
	_ = f.Close()
	_ = os.Remove(f.Name())
	unfinished.Delete(f.Name())
}

// Abandon removes the temporary files of the writes in progress, for a process about to exit.
func Abandon() {
	for name := range unfinished.Range {
		_ = os.Remove(name.(string))
	}
}

var temporaryName = regexp.MustCompile(`^\.(.+)\.\d+\.tmp$`)

// TargetOf returns the name of the file that a temporary one is to become, or "" for another name.
func TargetOf(name string) string {
	if parts := temporaryName.FindStringSubmatch(name); parts != nil {
		return parts[1]
	}
	return ""
}

// Sweep removes from dir what killed processes left of the files that match. One that cannot be
// removed does no harm, so there is no error.
func Sweep(dir string, match func(target string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if target := TargetOf(e.Name()); target != "" && match(target) && e.Type().IsRegular() && !held(path) {
			_ = os.Remove(path)
		}
	}
}
