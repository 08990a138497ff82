// Command stepkernel generates the AVX2 kernels of package env/internal/stepkernel.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/patience/patience/tools/internal/asm"
)

var source = asm.Open("env/internal/stepkernel")

func main() {
	legal()
	useful()
	expand()
	stacks()
	prefetch()
	build.Generate()
}

func prefetch() {
	source.Func("prefetch")
	next := asm.Pointer("first")
	asm.Repeat("block", asm.Int("blocks"), func() {
		for at := 0; at < source.Int("block"); at += 64 {
			build.PREFETCHT0(next.Offset(at))
		}
		build.ADDQ(operand.U32(source.Int("block")), next.Base)
	})
	build.PREFETCHT0(asm.Pointer("other"))
	build.RET()
}
