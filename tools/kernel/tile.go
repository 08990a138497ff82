package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// tile writes the kernel that keeps rows×16 sums in registers, with a loop for each number of rows.
// Six rows take twelve of the sixteen, and leave two for b and two for a.
func tile() {
	source.Func("tile")
	height, depth := asm.Int("rows"), asm.Int("depth")
	a, b, c := asm.Pointer("a"), asm.Pointer("b"), asm.Pointer("c")
	aRow, aCol, bRow, cRow := asm.Int("aRow"), asm.Int("aCol"), asm.Int("bRow"), asm.Int("cRow")
	for _, stride := range []reg.Register{aRow, aCol, bRow, cRow} {
		build.SHLQ(operand.U8(2), stride)
	}
	for rows := source.Int("tileRows"); rows > 0; rows-- {
		fewer := fmt.Sprint("under", rows)
		build.CMPQ(height, operand.U8(rows))
		build.JLT(operand.LabelRef(fewer))
		// An address reaches two rows past its base, so every third row has a base.
		bases := []operand.Mem{a}
		if rows > 3 {
			bases = append(bases, asm.Address(a.Idx(aRow, 2)))
			build.ADDQ(aRow, bases[1].Base)
		}
		sums := asm.Zeros(2 * rows)
		asm.Repeat(fmt.Sprint("rows", rows), depth, func() {
			with := asm.Load(b, 2*asm.Lanes)
			for i := range rows {
				at := bases[i/3]
				if i%3 > 0 {
					at = at.Idx(aRow, uint8(i%3))
				}
				x := asm.Y(build.VBROADCASTSS, at)
				build.VFMADD231PS(with[0], x, sums[2*i])
				build.VFMADD231PS(with[1], x, sums[2*i+1])
			}
			for _, at := range bases {
				build.ADDQ(aCol, at.Base)
			}
			build.ADDQ(bRow, b.Base)
		})
		for row := range slices.Chunk(sums, 2) {
			for j, sum := range row {
				at := c.Offset(j * asm.Bytes)
				build.VMOVUPS(asm.Into(sum, build.VADDPS, at, sum), at)
			}
			build.ADDQ(cRow, c.Base)
		}
		asm.Return()
		build.Label(fewer)
	}
	build.RET()
}
