// Command dense generates the AVX2 kernels of package env/internal/dense.
package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

type vector = reg.VecVirtual

var (
	source = asm.Open("env/internal/dense")
	y      = asm.Y
)

func main() {
	sum()
	rows()
	global()
	Generate()
}

// fours returns the memory of a stack's sets, four in each.
func fours(s asm.Struct) []operand.Mem {
	return []operand.Mem{s.Field("runBelowTop"), s.Field("near"), s.Field("underSet"), s.Field("topSet")}
}

func sum() {
	source.Func("sumAVX2")
	pile, t := source.Param("piles"), source.Param("t")
	unions, counts := asm.Zeros(4), asm.Zeros(3)
	once, twice, thrice, sums := unions[3], counts[0], counts[1], counts[2]
	asm.Repeat("pile", asm.Int("n"), func() {
		sets := fours(pile.Part("sets"))
		last := y(VMOVDQU, sets[3])
		VPOR(y(VPAND, last, twice), thrice, thrice)
		VPOR(y(VPAND, last, once), twice, twice)
		VPOR(last, once, once)
		VPADDB(last, sums, sums)
		for i := range 3 {
			VPOR(sets[i], unions[i], unions[i])
		}
		ADDQ(operand.U32(source.Size("stack")), pile.Base)
	})
	// Of the last four, takes is the third and the sums the fourth.
	VPBLENDD(operand.U8(0xc0), sums, once, once)
	asm.Store(unions, t.Field("sets"))
	VMOVQ(asm.X(VEXTRACTI128, operand.U8(1), twice), t.Field("takenTwice"))
	VMOVQ(asm.X(VEXTRACTI128, operand.U8(1), thrice), t.Field("takenThrice"))
	asm.Return()
}

// tabulate turns the flags' sets into 32 bits for each card, a byte for each kind of flag.
func tabulate(sets operand.Mem, b asm.Struct, table operand.Mem) {
	shift := func(name string, kinds ...string) operand.Mem {
		var by [4]uint64
		for _, kind := range kinds {
			by[source.Int(kind)] = 1
		}
		return asm.Constant(name, by[:]...)
	}
	down, up := shift("down", "childFlags"), shift("up", "parentFlags", "lastFlags")
	cards := y(VMOVDQU, asm.Constant[uint16]("cards", 0x3ffe))
	var v [8]vector
	for i := range v {
		set := y(VMOVDQU, sets.Offset(i*asm.Bytes))
		turned := func(n int) vector { return y(VPSHUFB, b.Field("turns").Offset(n*asm.Bytes), set) }
		spread := y(VPOR, y(VPOR, turned(0), turned(1)), y(VPOR, turned(2), turned(3)))
		v[i] = y(VPAND, cards, y(VPSLLVQ, up, y(VPSRLVQ, down, spread)))
	}
	// As the Go function transpose does, for the four kinds at once.
	for round, bits := range []uint8{0x0f, 0x33, 0x55} {
		size, mask := 4>>round, y(VMOVDQU, asm.Every(bits))
		for i := range v {
			if i&size == 0 {
				t := y(VPAND, mask, y(VPXOR, v[i+size], y(VPSRLQ, operand.U8(size), v[i])))
				v[i], v[i+size] = y(VPXOR, v[i], y(VPSLLQ, operand.U8(size), t)), y(VPXOR, v[i+size], t)
			}
		}
	}
	// Each vector has the bytes of eight cards for one kind after another. Put each card's together.
	halves := y(VMOVDQU, asm.Constant[uint32]("halves", 0, 2, 4, 6, 1, 3, 5, 7))
	// This shuffle transposes each half of a vector as four rows of four bytes.
	together := y(VMOVDQU, asm.Table("transposer", asm.Bytes, func(i int) uint8 { return uint8(i%4*4 + i/4%4) }))
	for i := range v {
		VMOVDQU(y(VPSHUFB, together, y(VPERMD, v[i], halves)), table.Offset(i*asm.Bytes))
	}
}

// A writer holds what the rows share.
type writer struct {
	flags, counts, progress operand.Mem
	one, two                vector
	// bits picks the flags of each eight of a card's columns, which begin four before the first flag.
	bits [4]vector
}

// card returns n vectors of a card's columns.
func (w *writer) card(c asm.Struct, n int) []vector {
	index := func(field string) reg.Register { return asm.R(MOVBQZX, c.Field(field)) }
	flags := y(VPBROADCASTD, w.flags.Idx(index("flags"), 4))
	columns := make([]vector, n)
	for i := range columns {
		columns[i] = y(VPSIGND, y(VPAND, w.bits[i], flags), w.one)
	}
	counts := y(VBROADCASTSS, w.counts.Offset(4*source.Int("supply")).Idx(index("key"), 4))
	if n == len(w.bits) {
		counts = y(VINSERTF128, operand.U8(1), w.counts.Idx(index("childKey"), 4), counts)
	}
	counts = y(VDIVPS, y(VADDPS, w.two, counts), counts)
	progress := operand.Mem{Base: asm.R(MOVQ, w.progress.Idx(index("suit"), 8))}.Idx(index("rank"), 4)
	columns[0] = y(VBLENDPS, operand.U8(0x07), progress, y(VBLENDPS, operand.U8(0x08), counts, columns[0]))
	if n == len(w.bits) {
		columns[3] = y(VBLENDPS, operand.U8(0xe0), counts, columns[3])
	}
	return columns
}

// related returns a row's last eight columns: three flags and five counts.
func (w *writer) related(sets, masks []operand.Mem, low, ones vector) vector {
	masked := func(i int) vector { return y(VPAND, masks[i], y(VMOVDQU, sets[i])) }
	count := func(v vector) vector {
		high := y(VPAND, low, y(VPSRLW, operand.U8(4), v))
		return y(VPSADBW, asm.Every(0), y(VPADDB, y(VPSHUFB, y(VPAND, low, v), ones), y(VPSHUFB, high, ones)))
	}
	even, odd := count(masked(0)), count(y(VPOR, masked(1), masked(2)))
	n := y(VCVTDQ2PS, y(VPOR, even, y(VPSLLQ, operand.U8(32), odd)))
	return y(VDIVPS, y(VMAXPS, w.one, y(VADDPS, asm.Constant[float32]("flagsAndCounts", 0, 0, 0, 2, 2, 2, 2, 2), n)), n)
}

func rows() {
	const atMost = 2
	source.Func("rowsAVX2")
	e, r := source.Param("e"), source.Param("r")
	w := writer{flags: AllocLocal(8 * asm.Bytes), counts: e.Field("counts"), progress: e.Field("progress")}
	tabulate(r.Field("flags"), source.At(operand.Mem{Base: asm.R(MOVQ, e.Field("tables"))}, "tables"), w.flags)

	w.flags = asm.Address(w.flags)
	w.one, w.two = y(VMOVUPS, asm.Constant[float32]("one", 1)), y(VMOVUPS, asm.Constant[float32]("two", 2))
	bits := asm.Table("columnBits", source.Int("cardWidth"), func(column int) uint32 { return 1 << column >> source.Int("cardChildFlags") })
	for i := range w.bits {
		w.bits[i] = y(VMOVDQU, bits.Offset(i*asm.Bytes))
	}
	low := y(VMOVDQU, asm.Every(0x0f))
	ones := y(VMOVDQU, asm.Constant[uint8]("ones", 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4))
	carry := y(VBROADCASTSS, r.Field("carry"))

	dst, s := asm.Pointer("dst"), source.At(asm.Address(e.Field("stacks")), "stack")
	column := func(name string) operand.Mem { return dst.Offset(4 * source.Int(name)) }
	asm.Repeat("row", asm.Int("n"), func() {
		CMPL(s.Field("size"), operand.U32(math.Float32bits(float32(source.Int("noRun")))))
		JEQ(operand.LabelRef("empty"))
		asm.Store(w.card(s.Part("top"), 4), dst)
		asm.Store(w.card(s.Part("under"), 4), column("underStart"))
		// The stack's size follows its columns, where run_carries goes.
		head, own := w.card(s.Part("head"), 2), y(VMOVUPS, s.Field("columns").Offset(16))
		carries := y(VANDPS, w.one, y(VCMPPS, operand.U8(atMost), carry, own))
		asm.Store([]vector{
			head[0], y(VINSERTF128, operand.U8(1), s.Field("columns"), head[1]), y(VBLENDPS, operand.U8(0x80), carries, own),
			w.related(fours(s.Part("sets")), fours(r.Part("masks")), low, ones),
		}, column("headStart"))
		JMP(operand.LabelRef("next"))

		Label("empty") // which has only its first four own columns
		zero := asm.Zeros(1)[0]
		asm.Store(slices.Repeat([]vector{zero}, source.Int("Width")/asm.Lanes), dst)
		VMOVUPS(asm.X(VMOVUPS, s.Field("columns")), column("stackStart"))
		Label("next")
		ADDQ(operand.U32(4*source.Int("Width")), dst.Base)
		ADDQ(operand.U32(source.Size("stack")), s.Base)
	})
	asm.Return()
}

func global() {
	source.Func("globalAVX2")
	row, counts := asm.Pointer("row"), source.Param("counts")
	one, bits := y(VMOVUPS, asm.Constant[float32]("one", 1)), y(VMOVDQU, asm.Constant[uint32]("bits", 1, 2, 4, 8, 16, 32, 64, 128))
	for i := range 8 {
		VMOVUPS(y(VPSIGND, y(VPAND, bits, y(VPBROADCASTD, counts.Field("bits").Offset(i))), one), row.Offset(i*asm.Bytes))
	}
	n, divisors := y(VMOVDQU, counts.Field("n")), AllocLocal(asm.Bytes)
	VMOVDQU(y(VPMAXUB, asm.Every(1), y(VPADDB, counts.Field("b"), y(VPSIGNB, counts.Field("a"), n))), divisors)
	for at := 0; at < asm.Bytes; at += asm.Lanes {
		floats := func(bytes operand.Mem) vector { return y(VCVTDQ2PS, y(VPMOVZXBD, bytes.Offset(at))) }
		VMOVUPS(y(VDIVPS, floats(divisors), floats(counts.Field("n"))), row.Offset(4*(source.Int("quotientsStart")+at)))
	}
	asm.Return()
}
