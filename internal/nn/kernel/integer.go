package kernel

import (
	"math"

	"github.com/patience/patience/internal/simd"
)

// integerPanel is the number of columns that a kernel on integers takes at once.
const integerPanel = 32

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

// AddRowSum sums the listed rows of a table as wide as total, raises the sum to at least floor, and
// adds it to total. The sum wraps round, and the total stops at the ends of its range.
func AddRowSum(total, table []int16, rows []uint16, floor int16) {
	if !simd.Enabled || len(total)%integerPanel != 0 {
		addRowSum(total, table, rows, floor)
	} else if !addRowSumAVX2(total, table, rows, floor) {
		panic(noSuchRow)
	}
}

func addRowSum(total, table []int16, rows []uint16, floor int16) {
	width := len(total)
	for from := 0; from < width; from += integerPanel {
		var panel [integerPanel]int16
		sum := panel[:min(integerPanel, width-from)]
		for _, r := range rows {
			for i, w := range table[int(r)*width+from:][:len(sum)] {
				sum[i] += w
			}
		}
		for i, x := range sum {
			total[from+i] = saturate(int32(total[from+i]) + int32(max(x, floor)))
		}
	}
}

func saturate(x int32) int16 { return int16(min(max(x, math.MinInt16), math.MaxInt16)) }

// DenseInt sets out to a layer's sums, shifted right and rectified. The inputs are an even number, and
// weights holds, for each pair of them and each output, the two weights. The sums wrap round.
func DenseInt(out, in, weights []int16, bias []int32, shift int) {
	weights, bias = weights[:len(in)*len(out)], bias[:len(out)]
	if simd.Enabled && len(out)%integerPanel == 0 {
		denseIntAVX2(out, in, weights, bias, shift)
	} else {
		denseInt(out, in, weights, bias, shift)
	}
}

func denseInt(out, in, weights []int16, bias []int32, shift int) {
	for unit, sum := range bias {
		for i := 0; i+1 < len(in); i += 2 {
			pair := weights[i*len(out)+2*unit:][:2]
			sum += int32(in[i])*int32(pair[0]) + int32(in[i+1])*int32(pair[1])
		}
		out[unit] = saturate(max(sum>>shift, 0))
	}
}
