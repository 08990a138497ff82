package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// integers returns n numbers of so many bits, the sign among them.
func integers[T int16 | int32](rng *rand.Rand, n, bits int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(rng.Int64N(1<<bits) - 1<<(bits-1))
	}
	return x
}

// The solver's verdicts rest on these, so they must hold where sums overflow too.
func TestIntegerKernelsEqualTheDefinitionAtAnyWidth(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{0, 7, 32, 40, 64, 96} {
		for _, bits := range []int{4, 12, 16} {
			for _, floor := range []int16{0, math.MinInt16} {
				table, total, rows := integers[int16](rng, 9*width, bits), integers[int16](rng, width, bits), make([]uint16, rng.IntN(12))
				for i := range rows {
					rows[i] = uint16(rng.IntN(9))
				}
				want := make([]int16, width)
				for i := range want {
					var sum int16
					for _, r := range rows {
						sum += table[int(r)*width+i]
					}
					want[i] = int16(min(max(int(total[i])+int(max(sum, floor)), math.MinInt16), math.MaxInt16))
				}
				plain := slices.Clone(total)
				addRowSum(plain, table, rows, floor)
				if AddRowSum(total, table, rows, floor); !slices.Equal(total, want) || !slices.Equal(plain, want) {
					t.Errorf("rows %v sum to %v, and in plain Go to %v; want %v", rows, total, plain, want)
				}
			}

			in, weights, bias := integers[int16](rng, 6, bits), integers[int16](rng, 6*width, bits), integers[int32](rng, width, 2*bits)
			got, plain, want := make([]int16, width), make([]int16, width), make([]int16, width)
			for unit, sum := range bias {
				for i, x := range in {
					sum += int32(x) * int32(weights[(i/2*width+unit)*2+i%2])
				}
				want[unit] = int16(min(max(sum>>(bits/2), 0), math.MaxInt16))
			}
			denseInt(plain, in, weights, bias, bits/2)
			if DenseInt(got, in, weights, bias, bits/2); !slices.Equal(got, want) || !slices.Equal(plain, want) {
				t.Errorf("the layer gives %v, and in plain Go %v; want %v", got, plain, want)
			}
		}
	}
}

func TestARowOutsideAnIntegerTablePanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	AddRowSum(make([]int16, 64), make([]int16, 3*64-1), []uint16{0, 2}, 0)
}

func TestFixedRoundsToTheNearestAndStopsAtTheEnds(t *testing.T) {
	for x, want := range map[float32]int16{0.3: 1, -0.4: -2, 0.375: 2, 1e9: math.MaxInt16, -1e9: -math.MaxInt16} {
		if got := Fixed(x, 2); got != want {
			t.Errorf("%v is %d quarters, want %d", x, got, want)
		}
	}
}
