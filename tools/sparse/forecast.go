package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

type register = reg.GPVirtual

var r = asm.R

// A forecast is the package's, with the same names, but with its sets in registers.
type forecast struct {
	kernel
	able, sent, ready register
	surfaced          [2]register
	places, needs     operand.Mem
	// These have a byte for each pile, and heads a word with a bit for each head that is left.
	top, key, childKey, to, heads operand.Mem
	now                           operand.Mem
}

func imm(n int) operand.Op          { return operand.U8(n) }
func zero() register                { return r(MOVQ, operand.U32(0)) }
func byteAt(m operand.Mem) register { return r(MOVBQZX, m) }

func word(name string, value uint64) operand.Mem { return asm.Constant(name, value) }

// changed returns a copy of x after an instruction with another operand.
func changed(x operand.Op, instruction any, by operand.Op) register {
	return asm.Into(r(MOVQ, x), instruction, by)
}

func setOf(n reg.Register) register { return changed(operand.U32(0), BTSQ, n) }

func (f *forecast) keyOf(c register) register {
	key := r(MOVQ, c)
	ANDB(f.view.Field("play.keyMask"), key.As8())
	return key
}

func (f *forecast) childKeyOf(c register) register {
	key := r(LEAQ, operand.Mem{Base: c, Disp: -1})
	XORB(f.view.Field("play.keyFlip"), key.As8())
	ANDB(f.view.Field("play.keyMask"), key.As8())
	return key
}

// placeNeeds returns the needs that a key's places meet, which are the low half of its word.
func (f *forecast) placeNeeds(key register) register {
	needs := GP64()
	MOVL(f.needs.Idx(key, 8), needs.As32())
	return needs
}

func (f *forecast) offer(key register) {
	INCB(f.places.Idx(key, 1))
	ORQ(f.placeNeeds(key), f.able)
}

func (f *forecast) take(key register) {
	left := r(ANDNQ, f.able, f.placeNeeds(key))
	DECB(f.places.Idx(key, 1))
	CMOVQEQ(left, f.able)
}

func (f *forecast) surface(c register) {
	set := setOf(c)
	ORQ(changed(set, ANDQ, f.surfaced[0]), f.surfaced[1])
	ORQ(set, f.surfaced[0])
}

// belowAces stays in the surfaced sets, for engine.CardSet.Reach.
const belowAces = 0x0001_0001_0001_0001

func (f *forecast) refresh() {
	reach := func(s register) register {
		sum := changed(s, ADDQ, word("belowAces", belowAces))
		XORQ(s, sum)
		return sum
	}
	ready := r(ANDNQ, reach(f.surfaced[0]), f.sent)
	ORQ(reach(f.surfaced[1]), ready)
	ANDQ(word("allCards", 0x3ffe*belowAces), ready)
	flipped := changed(f.ready, XORQ, ready)
	MOVQ(ready, f.ready)
	again, loop := newLabel()
	done, skip := newLabel()
	JZ(skip)
	Label(again)
	needs := r(MOVQ, f.needs.Idx(r(TZCNTQ, flipped), 8))
	ANDQ(word("readyNeeds", 0xffff<<source.Int("topReady")), needs)
	XORQ(needs, f.able)
	BLSRQ(flipped, flipped)
	JNZ(loop)
	Label(done)
}

// show makes the card at to the top of a pile.
func (f *forecast) show(pile, to register) {
	cards := asm.Address(f.view.Field("pile").Idx(changed(pile, SHLQ, imm(5)), 1))
	MOVB(to.As8(), f.to.Idx(pile, 1))
	MOVB(byteAt(cards.Idx(to, 1)).As8(), f.top.Idx(pile, 1))
	from := f.from(pile)
	head := byteAt(cards.Idx(from, 1))
	key := f.keyOf(head)

	// A King that lies on a card may need a space. A run that cannot move has a key that is never offered.
	other := r(MOVQ, operand.U32(source.Int("spaceKey")))
	TESTQ(from, from)
	CMOVQEQ(key, other)
	BTQ(head, changed(word("kings", 0x2000*belowAces), ANDQ, f.view.Field("play.fills")))
	CMOVQCS(other, key)
	SUBQ(to, from)
	SARQ(imm(63), from)
	CMPB(f.view.Field("play.runMoves"), imm(1))
	SBBQ(other, other)
	TESTQ(from, other)
	MOVQ(operand.U32(source.Int("spaceKey")+1), other)
	CMOVQNE(other, key)

	bit, top := setOf(pile), byteAt(f.top.Idx(pile, 1))
	MOVB(key.As8(), f.key.Idx(pile, 1))
	ORQ(bit, f.needs.Idx(key, 8))
	CMPB(f.places.Idx(key, 1), imm(0))
	CMOVQNE(r(LEAQ, operand.Mem{Base: f.able}.Idx(bit, 1)), f.able)

	SHLQ(imm(source.Int("topFree")), bit)
	childKey := f.childKeyOf(top)
	MOVB(childKey.As8(), f.childKey.Idx(pile, 1))
	ORQ(bit, f.needs.Idx(childKey, 8))
	f.offer(childKey)

	SHLQ(imm(source.Int("topReady")-source.Int("topFree")), bit)
	ORQ(bit, f.needs.Idx(top, 8))
	BTQ(top, f.ready)
	CMOVQCS(r(LEAQ, operand.Mem{Base: f.able}.Idx(bit, 1)), f.able)
	f.surface(top)
}

// from returns the place of a pile's topmost head.
func (f *forecast) from(pile register) register {
	from := r(LZCNTQ, f.heads.Idx(pile, 8))
	XORQ(imm(63), from)
	return from
}

func (f *forecast) clearPiles() {
	again, loop := newLabel()
	done, exit := newLabel()
	Label(again)
	pile := changed(f.able, SHRQ, imm(source.Int("topReady")-source.Int("topFree")))
	ANDQ(f.able, pile)
	SHRQ(imm(source.Int("topFree")), pile)
	ORQ(f.able, pile)
	ANDQ(operand.U32(0xffff), pile)
	JZ(exit)
	TZCNTQ(pile, pile)

	from, left := f.from(pile), GP64()
	home, goHome := newLabel()
	gone, leave := newLabel()
	kept, stay := newLabel()
	BTQ(pile, f.able)
	JCC(goHome)
	f.take(byteAt(f.key.Idx(pile, 1)))
	JMP(leave)
	Label(home)
	f.take(byteAt(f.childKey.Idx(pile, 1)))
	BTSQ(byteAt(f.top.Idx(pile, 1)), f.sent)
	MOVBQZX(f.to.Idx(pile, 1), left)
	CMPQ(left, from)
	JNE(stay)
	Label(gone)
	XORQ(setOf(from), f.heads.Idx(pile, 8))
	MOVQ(from, left)
	ADDQ(changed(pile, SHLQ, imm(5)), from)
	MOVB(byteAt(f.now).As8(), f.scene.Field("fates.piles").Idx(from, 1))
	Label(kept)

	others := r(SHLXQ, pile, word("everyNeed", uint64(source.Int("everyNeed"))))
	NOTQ(others)
	ANDQ(others, f.able)
	for _, index := range []operand.Mem{f.key, f.childKey, f.top} {
		ANDQ(others, f.needs.Idx(byteAt(index.Idx(pile, 1)), 8))
	}
	rest, more := newLabel()
	DECQ(left)
	JGE(more)
	f.offer(r(MOVQ, operand.U32(source.Int("spaceKey"))))
	JMP(loop)
	Label(rest)
	f.show(pile, left)
	f.refresh()
	JMP(loop)
	Label(done)
}

// dispose jumps to stays, or else returns the card's fate.
func (f *forecast) dispose(c register, stays operand.LabelRef) register {
	key, fate := f.keyOf(c), r(MOVQ, operand.U32(source.Int("findsPlace")))
	both, ready := newLabel()
	home, goHome := newLabel()
	placed, place := newLabel()
	done, end := newLabel()
	BTQ(c, f.ready)
	JCS(ready)
	CMPB(f.places.Idx(key, 1), imm(0))
	JNE(place)
	BTQ(c, r(MOVQ, f.view.Field("play.fills")))
	JCC(stays)
	MOVQ(operand.U32(source.Int("spaceKey")), key)
	CMPB(f.places.Idx(key, 1), imm(0))
	JEQ(stays)
	JMP(place)

	Label(home)
	BTSQ(c, f.sent)
	MOVQ(operand.U32(source.Int("goesHome")), fate)
	JMP(end)
	Label(both)
	CMPQ(changed(c, ANDQ, imm(15)), imm(2))
	JLE(goHome)
	CMPB(f.places.Idx(key, 1), imm(0))
	JEQ(goHome)
	MOVQ(operand.U32(source.Int("hasBoth")), fate)
	Label(placed)
	f.take(key)
	f.offer(f.childKeyOf(c))
	Label(done)
	f.surface(c)
	f.refresh()
	return fate
}

func foresee() {
	source.Func("foreseeAVX2")
	Attributes(0)
	f := forecast{
		kernel: kernel{view: source.Param("v"), scene: source.Param("s")},
		able:   zero(), sent: Load(Param("high"), GP64()).(register),
		places: AllocLocal(64), needs: AllocLocal(8 * 64), heads: AllocLocal(8 * 16), now: AllocLocal(8),
		top: AllocLocal(16), key: AllocLocal(16), childKey: AllocLocal(16), to: AllocLocal(16),
	}
	f.ready = r(MOVQ, f.view.Field("needed"))
	for i, home := range []operand.Op{f.sent, Load(Param("low"), GP64())} {
		f.surfaced[i] = changed(home, ORQ, word("belowAces", belowAces))
	}
	zeros := asm.Zeros(1)[0]
	for at := 0; at < 64+8*64; at += asm.Bytes {
		VMOVDQU(zeros, f.places.Offset(at)) // and the needs
	}
	empty := r(MOVWQZX, f.view.Field("empty"))
	MOVB(r(POPCNTQ, empty).As8(), f.places.Offset(source.Int("spaceKey")))
	MOVB(imm(source.Int("leavesNow")), f.now)

	live := r(BZHIQ, byteAt(f.view.Field("play.piles")), changed(empty, XORQ, operand.I8(-1)))
	again, loop := newLabel()
	none, skip := newLabel()
	JZ(skip)
	Label(again)
	pile := r(TZCNTQ, live)
	cards, height := f.view.Field("pile").Idx(changed(pile, SHLQ, imm(5)), 1), byteAt(f.view.Field("height").Idx(pile, 1))
	heads := asm.Signs(inRegister(not(f.fits(cards, cards.Offset(-1)))))
	ORQ(imm(1), heads)
	MOVQ(r(BZHIQ, height, heads), f.heads.Idx(pile, 8))
	DECQ(height)
	f.show(pile, height)
	BLSRQ(live, live)
	JNZ(loop)
	f.refresh()
	Label(none)
	f.goThrough()
	asm.Return()
}

// goThrough is the loop over the talon.
func (f *forecast) goThrough() {
	talon, under, n, forGood := AllocLocal(2*longest), AllocLocal(longest), AllocLocal(8), AllocLocal(8)
	MOVQ(f.lineUp(talon), n)
	next := byteAt(f.scene.Field("waste"))
	none := zero()
	CMPB(f.view.Field("redeals"), imm(0))
	CMOVQNE(none, next)
	MOVQ(next, forGood)
	// Each card of the waste links to the one under it.
	for at := 0; at < longest; at += asm.Bytes {
		VMOVDQU(inRegister(add(ramp(), k(at-1))), under.Offset(at))
	}
	top, fates := r(LEAQ, operand.Mem{Base: next, Disp: -1}), f.scene.Field("fates.talon")

	settling, settle := newLabel()
	staying, stays := newLabel()
	drawing, draw := newLabel()
	done, end := newLabel()
	Label(settling)
	spilled := AllocLocal(16) // clearing needs the registers
	MOVQ(top, spilled)
	MOVQ(next, spilled.Offset(8))
	f.clearPiles()
	MOVQ(spilled, top)
	MOVQ(spilled.Offset(8), next)
	TESTQ(top, top)
	JLT(draw)
	f.dispose(byteAt(talon.Idx(top, 1)), draw)
	fate := byteAt(f.now)
	CMPQ(top, forGood)
	CMOVQGE(r(MOVQ, operand.U32(source.Int("waits"))), fate)
	MOVB(fate.As8(), fates.Idx(top, 1))
	MOVBQSX(under.Idx(top, 1), top)
	JMP(settle)

	Label(staying)
	MOVB(top.As8(), under.Idx(next, 1))
	MOVQ(next, top)
	INCQ(next)
	Label(drawing)
	CMPQ(next, n)
	JGE(end)
	MOVB(f.dispose(byteAt(talon.Idx(next, 1)), stays).As8(), fates.Idx(next, 1))
	now := r(MOVQ, operand.U32(source.Int("leavesLate")))
	CMPQ(changed(next, SUBQ, forGood), imm(source.Int("soonDraws")))
	SBBQ(imm(0), now)
	MOVB(now.As8(), f.now)
	INCQ(next)
	JMP(settle)
	Label(done)
}
