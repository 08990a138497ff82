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
	for _, width := range []int{32, 64, 96} {
		for _, bits := range []int{4, 12, 16} {
			for _, floor := range []int16{0, math.MinInt16} {
				table, total := integers[int16](rng, 9*width, bits), integers[int16](rng, width, bits)
				plain, want := slices.Clone(total), slices.Clone(total)
				var lists []uint16
				for _, length := range []int{5, 0, 11} {
					sum := make([]int16, width)
					for lists = append(lists, uint16(length)); length > 0; length-- {
						row := rng.IntN(9)
						lists = append(lists, uint16(row))
						for i := range sum {
							sum[i] += table[row*width+i]
						}
					}
					for i, x := range sum {
						want[i] = int16(min(max(int(want[i])+int(max(x, floor)), math.MinInt16), math.MaxInt16))
					}
				}
				lists = append(lists, 99)
				rest, plainRest := AddRowSums(total, table, lists, 3, floor), addRowSums(plain, table, lists, 3, floor)
				if !slices.Equal(total, want) || !slices.Equal(plain, want) || len(rest) != 1 || len(plainRest) != 1 {
					t.Errorf("%v sum to %v, and in plain Go to %v; want %v", lists, total, plain, want)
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

func TestAListOutsideItsTableOrItsSlicePanics(t *testing.T) {
	for _, lists := range [][]uint16{{2, 0, 2}, {2, 0}, {}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v is taken", lists)
				}
			}()
			AddRowSums(make([]int16, 64), make([]int16, 3*64-1), lists, 1, 0)
		}()
	}
}

func TestFixedRoundsToTheNearestAndStopsAtTheEnds(t *testing.T) {
	for x, want := range map[float32]int16{0.3: 1, -0.4: -2, 0.375: 2, 1e9: math.MaxInt16, -1e9: -math.MaxInt16} {
		if got := Fixed(x, 2); got != want {
			t.Errorf("%v is %d quarters, want %d", x, got, want)
		}
	}
}
