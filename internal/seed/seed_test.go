package seed

import (
	"testing"

	"gonum.org/v1/gonum/mathext/prng"
)

func TestMixIsSplitMix64(t *testing.T) {
	var state uint64
	reference := prng.NewSplitMix64(state)
	for range 100 {
		state += 0x9e3779b97f4a7c15
		if got, want := Mix(state), reference.Uint64(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

func TestDeriveNeverChanges(t *testing.T) {
	if got := Derive(1, 2, 3); got != 0xd0734750fde362b3 {
		t.Errorf("got %#x", got)
	}
}

// Order, length and zeros all count, so seed 0 is a seed like any other.
func TestDeriveKeepsStreamsApart(t *testing.T) {
	seen := map[uint64][]uint64{}
	var walk func(parts []uint64)
	walk = func(parts []uint64) {
		if other, ok := seen[Derive(parts...)]; ok {
			t.Fatalf("%v and %v name one stream", parts, other)
		}
		seen[Derive(parts...)] = parts
		for p := uint64(0); p < 20 && len(parts) < 3; p++ {
			walk(append(parts[:len(parts):len(parts)], p))
		}
	}
	walk(nil)
}
