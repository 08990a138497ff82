// Command env generates the AVX2 kernels of package env/internal/kernel.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/patience/patience/tools/internal/asm"
)

var source = asm.Open("env/internal/kernel")

func main() {
	build.ConstraintExpr("amd64")
	legal()
	useful()
	expand()
	stacks()
	prefetch()
	build.Generate()
}

// every returns a vector of copies of a byte.
func every(b uint8) operand.Mem { return asm.Constant(fmt.Sprintf("every%02x", b), b) }

func prefetch() {
	const line = 64
	source.Func("prefetch")
	next := asm.Pointer("first")
	asm.Repeat("line", build.Load(build.Param("lines"), build.GP64()), func() {
		build.PREFETCHT0(next)
		build.ADDQ(operand.U8(line), next.Base)
	})
	build.RET()
}
