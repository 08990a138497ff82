package dense

import (
	"encoding/binary"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// The dense tensor's values are looked up rather than computed.
var (
	// countScale holds n/(n+2) and depthScale n/(n+8), which tell small counts apart
	// and have room for all.
	countScale, depthScale [256]float32
	// bitColumns spells out each byte's bits.
	bitColumns [256][8]float32
	// progressColumns holds a card's first three columns at 4 × its rank, for each pair
	// of heights that its suit's foundations can have; see [heightsIndex].
	progressColumns [(engine.King + 1) * (engine.King + 2) / 2][4 * 16]float32
)

func init() {
	for n := range 256 {
		countScale[n], depthScale[n] = float32(n)/float32(n+2), float32(n)/float32(n+8)
		for bit := range bitColumns[n] {
			bitColumns[n][bit] = float32(n >> bit & 1)
		}
	}
	for high := range engine.King + 1 {
		for low := range high + 1 {
			for rank := low + 1; rank <= engine.King; rank++ {
				distance := rank - low - 1
				if rank > high {
					distance = rank - high - 1
				}
				out := progressColumns[heightsIndex(high, low)][4*rank:]
				out[cardRank], out[cardKing], out[cardUrgency] = float32(rank)/engine.King, flag(rank == engine.King), 2/float32(distance+2)
			}
		}
	}
}

// heightsIndex numbers the pairs of heights in which low is at most high, row by row of their triangle.
func heightsIndex(high, low int) int { return high*(high+1)/2 + low }

func flag(b bool) float32 { return bitColumns[bit.Of(b)][0] }

func few(n float32) float32 { return n / (n + 2) }

// scaled returns the number of cards in s as a column.
func scaled(s engine.CardSet) float32 { return countScale[uint8(s.Len())] }

// transposedAt returns where [transpose] puts a card's byte. It transposes each byte of the sets
// by itself, so the card's byte and its bit in that change places.
func transposedAt(c engine.Card) uint8 { return uint8(c%8*8 + c/8) }

// transpose turns eight sets into a byte for each card, the first set in the lowest bit. It swaps
// ever smaller blocks of bits, as in Warren, Hacker's Delight, section 7-3.
func transpose(dst *[engine.CardLimit]uint8, sets *[numFlags]engine.CardSet) {
	const nibbles, pairs, singles = 0x0f0f_0f0f_0f0f_0f0f, 0x3333_3333_3333_3333, 0x5555_5555_5555_5555
	swap := func(x, y engine.CardSet, shift uint, mask engine.CardSet) (_, _ engine.CardSet) {
		t := (x>>shift ^ y) & mask
		return x ^ t<<shift, y ^ t
	}
	store := func(at int, x, y engine.CardSet) {
		x, y = swap(x, y, 1, singles)
		binary.LittleEndian.PutUint64(dst[at:], uint64(x))
		binary.LittleEndian.PutUint64(dst[at+8:], uint64(y))
	}
	a, e := swap(sets[0], sets[4], 4, nibbles)
	b, f := swap(sets[1], sets[5], 4, nibbles)
	c, g := swap(sets[2], sets[6], 4, nibbles)
	d, h := swap(sets[3], sets[7], 4, nibbles)
	a, c = swap(a, c, 2, pairs)
	b, d = swap(b, d, 2, pairs)
	e, g = swap(e, g, 2, pairs)
	f, h = swap(f, h, 2, pairs)
	store(0, a, b)
	store(16, c, d)
	store(32, e, f)
	store(48, g, h)
}

// writeBits spells out a byte in eight columns.
func writeBits(out []float32, flags uint8) {
	copy4(out, bitColumns[flags][:])
	copy4(out[4:], bitColumns[flags][4:])
}

// copy4 copies four values, the most that the compiler moves without calling memmove.
func copy4(dst, src []float32) { *(*[4]float32)(dst) = [4]float32(src) }
