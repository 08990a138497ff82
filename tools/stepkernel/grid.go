package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

type vector = reg.VecVirtual

var y = asm.Y

// The ways to move other than to a parent. A source has a bit for each that its cards can take,
// and a destination for each that it offers.
const (
	toHome = 1 << iota
	toSpace
	// toSpaceAndBack is one that the next move could undo. Only the useful kernel tells it apart.
	toSpaceAndBack
)

// A board has a byte for each pile and then one for the waste, as a source, or for the foundations,
// as a destination. Both halves of each vector are the same.
type board struct {
	view            asm.Struct
	last, top, card vector // last is all ones in the byte after the piles
	// Keys are numbered so that those of a run are consecutive. A source's cards that can move have
	// the numbers from first on, and a destination takes the number child.
	run, moving, first, child vector
}

func newBoard() (b board) {
	v := source.Param("v")
	b.view, b.last = v, y(VPCMPEQB, places(), y(VPBROADCASTB, v.Field("play.piles")))

	waste := asm.R(MOVBQZX, v.Field("wasteLen"))
	TESTQ(waste, waste)
	CMOVQNE(asm.R(MOVBQZX, v.Field("talon").Offset(-1).Idx(waste, 1)), waste)
	b.top = y(VBROADCASTI128, v.Field("top"))
	b.card = y(VPOR, b.top, y(VPAND, b.last, asm.Copies(waste)))

	single := y(VPMINUB, asm.Every(1), b.card)
	b.run = y(VPMAXUB, single, y(VBROADCASTI128, v.Field("run")))
	b.moving = y(VPMAXUB, single, y(VPSIGNB, y(VPBROADCASTB, v.Field("play.runMoves")), b.run))

	mask, flip := y(VPBROADCASTB, v.Field("play.keyMask")), y(VPBROADCASTB, v.Field("play.keyFlip"))
	number := func(c vector) vector { // where colours alternate, an odd rank's is flipped
		return y(VPAND, mask, y(VPXOR, c, y(VPAND, flip, y(VPSLLW, operand.U8(4), c))))
	}
	b.first, b.child = number(b.card), number(y(VPXOR, flip, y(VPSUBB, asm.Every(1), b.top)))
	return b
}

func places() operand.Mem {
	return asm.Table("places", asm.Bytes, func(i int) uint8 { return uint8(i % 16) })
}

// member returns the test of whether cards are in a set, which gives all ones where they are.
func member(cards vector) func(set operand.Mem) vector {
	low := y(VMOVDQU, asm.Every(7))
	octet := y(VPAND, low, y(VPSRLW, operand.U8(3), cards))
	bit := y(VPSHUFB, y(VPAND, low, cards), y(VMOVDQU, asm.Bits()))
	return func(set operand.Mem) vector {
		return y(VPCMPEQB, bit, y(VPAND, bit, y(VPSHUFB, octet, y(VPBROADCASTQ, set))))
	}
}

// fills is all ones where a space would take all of a source's cards that can move.
func (b board) fills() vector {
	return member(y(VPADDB, b.card, y(VPSUBB, asm.Every(1), b.moving)))(b.view.Field("play.fills"))
}

func flag(where vector, bits uint8) vector { return y(VPAND, asm.Every(bits), where) }

// A cell gives, for each of 32 actions, a value of its source or of its destination. Actions
// outside the grid get zeros.
type cell struct{ from, to func(vector) vector }

// eachWord fills the sets that the parameters point to. For each, signs gives a vector whose
// high bits are those of 32 actions.
func eachWord(sets []string, signs func(cell) []vector) {
	cells := source.Param("cells")
	var out []operand.Mem
	for _, name := range sets {
		out = append(out, asm.Pointer(name))
	}
	asm.Repeat("word", asm.Int("words"), func() {
		words := make([]reg.GPVirtual, len(sets))
		for half := range 2 {
			pick := func(field string) func(vector) vector {
				index := y(VMOVDQU, cells.Field(field).Offset(half*asm.Bytes))
				return func(v vector) vector { return y(VPSHUFB, index, v) }
			}
			for i, v := range signs(cell{pick("from"), pick("to")}) {
				if half == 0 {
					words[i] = asm.Signs(v)
					continue
				}
				high := asm.Signs(v)
				SHLQ(operand.U8(32), high)
				ORQ(high, words[i])
			}
		}
		for i, word := range words {
			MOVQ(word, out[i])
			ADDQ(operand.U8(8), out[i].Base)
		}
		ADDQ(operand.U32(source.Size("cells")), cells.Base)
	})
}

// bias turns the signed comparison of bytes into an unsigned one.
func bias(v vector) vector { return y(VPXOR, asm.Every(0x80), v) }

func legal() {
	source.Func("legalAVX2")
	b := newBoard()
	sources := y(VPOR, flag(member(b.card)(b.view.Field("needed")), toHome), flag(b.fills(), toSpace))
	empty := y(VPAND, y(VPCMPEQB, asm.Every(0), b.top), y(VPCMPGTB, places(), y(VPBROADCASTB, b.view.Field("play.piles"))))
	targets := y(VPOR, flag(b.last, toHome), flag(empty, toSpace))
	child, moving, carry := bias(b.child), bias(b.moving), y(VMOVDQU, asm.Every(0x7f))
	eachWord([]string{"set"}, func(c cell) []vector {
		fits := y(VPCMPGTB, y(VPSUBB, c.from(b.first), c.to(child)), c.from(moving))
		return []vector{y(VPOR, fits, y(VPADDB, carry, y(VPAND, c.from(sources), c.to(targets))))}
	})
	asm.Return()
}

func useful() {
	source.Func("usefulAVX2")
	b := newBoard()
	holds := member(b.card)
	Store(asm.Signs(holds(asm.Argument("safe"))), ReturnIndex(0))
	needed, worthwhile := holds(b.view.Field("needed")), holds(asm.Argument("worthwhile"))

	// A move of a whole run is for good, unless it empties a pile that would take the run back.
	fills, whole := b.fills(), y(VPCMPEQB, b.moving, b.run)
	empties := y(VPCMPEQB, y(VBROADCASTI128, b.view.Field("height")), b.moving)
	head := bias(y(VPOR, y(VPSUBB, asm.Every(1), b.run), y(VPAND, empties, fills)))
	fills = y(VPANDN, fills, empties)
	sources := y(VPOR, flag(needed, toHome), y(VPOR, flag(y(VPAND, fills, whole), toSpace), flag(y(VPANDN, fills, whole), toSpaceAndBack)))

	firstEmpty := y(VPCMPEQB, places(), asm.Copies(asm.R(TZCNTQ, asm.R(MOVWQZX, b.view.Field("empty")))))
	targets := y(VPOR, flag(b.last, toHome), y(VPOR, flag(firstEmpty, toSpace|toSpaceAndBack), flag(worthwhile, 0x80)))
	child, moving := bias(b.child), bias(b.moving)
	eachWord([]string{"sure", "doubtful"}, func(c cell) []vector {
		place, target := y(VPSUBB, c.from(b.first), c.to(child)), c.to(targets)
		fits, ways := y(VPCMPGTB, place, c.from(moving)), y(VPAND, c.from(sources), target)
		forGood := y(VPCMPEQB, place, c.from(head))
		// These shifts bring each way's bit to the top of its byte.
		home, space, back := y(VPSLLW, operand.U8(7), ways), y(VPSLLW, operand.U8(6), ways), y(VPSLLW, operand.U8(5), ways)
		return []vector{
			y(VPOR, y(VPAND, fits, forGood), y(VPOR, home, space)),
			y(VPOR, y(VPANDN, y(VPAND, fits, target), forGood), back),
		}
	})
	asm.Return()
}

// expand goes four bytes of the set at a time. The last step overlaps the one before.
func expand() {
	source.Func("expandAVX2")
	mask, left := asm.Elements("mask"), asm.Len("mask")
	set := asm.Pointer("set")
	// This shuffle gives each of 32 bytes the octet of a word in which its bit lies.
	octets := y(VMOVDQU, asm.Table("octets", asm.Bytes, func(i int) uint8 { return uint8(i / 8) }))
	bits, one := y(VMOVDQU, asm.Bits()), y(VMOVDQU, asm.Every(1))
	spell := func(word vector, to operand.Mem) {
		VMOVDQU(y(VPMINUB, one, y(VPAND, bits, y(VPSHUFB, octets, word))), to)
	}
	SUBQ(operand.U8(asm.Bytes), left)
	Label("next")
	spell(y(VPBROADCASTD, set), mask)
	ADDQ(operand.U8(4), set.Base)
	ADDQ(operand.U8(asm.Bytes), mask.Base)
	SUBQ(operand.U8(asm.Bytes), left)
	JGE(operand.LabelRef("next"))

	// From 1 to 32 of the last 32 actions, -left, have been spelled already.
	spelled := asm.R(MOVQ, left)
	NEGQ(spelled)
	before, after := y(VPBROADCASTD, set.Offset(-4)), y(VPBROADCASTD, set)
	after = y(VPSLLD, asm.X(VMOVQ, spelled), after)
	before = y(VPSRLD, asm.X(VMOVQ, asm.R(LEAQ, operand.Mem{Base: left, Disp: asm.Bytes})), before)
	spell(y(VPOR, before, after), mask.Idx(left, 1))
	asm.Return()
}
