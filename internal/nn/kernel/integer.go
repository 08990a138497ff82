package kernel

import (
	"math"

	"github.com/patience/patience/internal/simd"
)

// integerPanel is the number of columns that a kernel on integers takes at once. Their widths must be
// multiples of it.
const integerPanel = 32

func checkPanels(width int) {
	if width == 0 || width%integerPanel != 0 {
		panic("kernel: a width is not a whole number of panels")
	}
}

// Fixed returns x in units of 2^-bits, rounded to the nearest that an int16 holds.
func Fixed(x float32, bits int) int16 {
	x *= float32(int(1) << bits)
	if !(x > -math.MaxInt16) {
		x = -math.MaxInt16
	} else if x > math.MaxInt16 {
		x = math.MaxInt16
	}
	// Floats near 1.5×2²³ are whole numbers, so adding that leaves the nearest in the low bits.
	return int16(math.Float32bits(x + 3<<22))
}

// AddRowSums takes n lists of rows of a table as wide as total, each list after its length, and returns
// what follows them. It sums each list's rows, raises the sum to at least floor, and adds it to total.
// A sum wraps round, and the total stops at the ends of its range.
func AddRowSums(total, table []int16, lists []uint16, n int, floor int16) (rest []uint16) {
	checkPanels(len(total))
	if !simd.Networks {
		return addRowSums(total, table, lists, n, floor)
	}
	used := addRowSumsKernel(total, table, lists, n, floor)
	if used < 0 {
		panic(noSuchRow)
	}
	return lists[used:]
}

func addRowSums(total, table []int16, lists []uint16, n int, floor int16) []uint16 {
	width := len(total)
	for range n {
		rows := lists[1 : 1+int(lists[0])]
		lists = lists[1+len(rows):]
		for from := 0; from < width; from += integerPanel {
			var sum [integerPanel]int16
			for _, r := range rows {
				row := (*[integerPanel]int16)(table[int(r)*width+from:])
				for i := 0; i < integerPanel; i += 4 {
					sum[i], sum[i+1], sum[i+2], sum[i+3] = sum[i]+row[i], sum[i+1]+row[i+1], sum[i+2]+row[i+2], sum[i+3]+row[i+3]
				}
			}
			for i, x := range &sum {
				total[from+i] = saturate(int32(total[from+i]) + int32(max(x, floor)))
			}
		}
	}
	return lists
}

func saturate(x int32) int16 { return int16(min(max(x, math.MinInt16), math.MaxInt16)) }

// DenseInt sets out to a layer's sums, shifted right and rectified. The inputs are an even number, and
// weights holds, for each pair of them and each output, the two weights. The sums wrap round.
func DenseInt(out, in, weights []int16, bias []int32, shift int) {
	weights, bias = weights[:len(in)*len(out)], bias[:len(out)]
	checkPanels(len(out))
	if simd.Networks {
		denseIntKernel(out, in, weights, bias, shift)
	} else {
		denseInt(out, in, weights, bias, shift)
	}
}

func denseInt(out, in, weights []int16, bias []int32, shift int) {
	for from := 0; from < len(out); from += integerPanel {
		sum := [integerPanel]int32(bias[from:])
		for i := 0; i+1 < len(in); i += 2 {
			a, b, pairs := int32(in[i]), int32(in[i+1]), (*[2 * integerPanel]int16)(weights[i*len(out)+2*from:])
			for unit := range sum {
				sum[unit] += a*int32(pairs[2*unit]) + b*int32(pairs[2*unit+1])
			}
		}
		for unit, x := range &sum {
			out[from+unit] = saturate(max(x>>shift, 0))
		}
	}
}
