// Command kernel writes the assembly kernels of internal/nn/kernel.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/patience/patience/tools/internal/asm"
)

const (
	// panel is the number of columns that a kernel on listed rows or on integers takes at once.
	logPanel = 5
	panel    = 1 << logPanel
)

var source = asm.Open("internal/nn/kernel")

func main() {
	tile()
	sumRows()
	addToRows()
	addRowSums()
	denseInt()
	add()
	gate()
	relu()
	scale()
	adam()
	rmsProp()
	build.Generate()
}
