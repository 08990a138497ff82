// Package bit names the tricks by which the hot paths do without branches. Which way a test of
// a card goes is close to random, and a branch that is mispredicted costs some twenty additions.
package bit

// EachByte times a byte is a word of eight copies of it.
const EachByte = 0x0101_0101_0101_0101

// Of returns 1 for true and 0 for false. The compiler makes no branch of it.
func Of(b bool) int {
	if b {
		return 1
	}
	return 0
}

// If returns x if b is true, and else 0. The negative of 1 has every bit set.
func If[T ~uint8 | ~uint16 | ~uint32 | ~uint64](b bool, x T) T { return x & -T(Of(b)) }
