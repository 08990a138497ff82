// Command kernel writes the assembly kernels of internal/nn/kernel.
package main

import (
	"github.com/mmcloughlin/avo/build"
)

const (
	tileRows = 6
	// panel is the number of columns that a kernel on listed rows or on integers takes at once.
	logPanel = 5
	panel    = 1 << logPanel
)

func main() {
	build.ConstraintExpr("amd64")
	for rows := 1; rows <= tileRows; rows++ {
		tile(rows)
	}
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
