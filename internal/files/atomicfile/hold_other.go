//go:build !unix || aix

package atomicfile

import "os"

// Windows itself refuses to remove a file that is being written.

func hold(*os.File)    {}
func held(string) bool { return false }
