package configs_test

import (
	"fmt"
	"io/fs"

	"github.com/patience/patience/configs"
)

// The shipped rules files.
func Example() {
	files, err := fs.Glob(configs.FS, "games/thieves*.toml")
	fmt.Println(files, err)
	// Output:
	// [games/thieves-of-egypt.toml] <nil>
}
