// Package build says which build of Patience is running.
package build

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

const module = "github.com/patience/patience"

// Version returns the module's version, which for a build in a checkout holds
// the commit, then the compiler and the platform: "v1.0.0 go1.26.0 linux/amd64".
// It is right also when another module imports this one.
func Version() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				version = m.Version
			}
		}
	}
	return fmt.Sprintf("%s %s %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
