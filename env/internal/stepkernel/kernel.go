// Package stepkernel holds the assembly under an environment's step. Each kernel has a twin in
// package env, which says what it does in plain Go, and runs where the kernel cannot.
package stepkernel

//go:generate go run -C ../../../tools ./stepkernel -out ../env/internal/stepkernel/kernels_amd64.s

import (
	"unsafe"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/simd"
)

// block is the bytes that are prefetched at once.
const block = 6 * 64

// Prefetch asks the processor to load the first bytes of *p, and the start of *other, which may be nil.
func Prefetch[T, U any](p *T, bytes uintptr, other *U) {
	if simd.Enabled {
		prefetch(unsafe.Pointer(p), int((bytes+block-1)/block), unsafe.Pointer(other))
	}
}

// Stacks writes the sections of the cards observation that hold the piles, the waste and the known
// stock, and clears that of the unseen cards. A pile's has room for height cards, and the others for
// talon. It reports false if it cannot.
func Stacks(dst []uint8, v *engine.View, height, talon int) bool {
	const chunk = 16
	lastSection := talon
	if talon == 0 {
		lastSection = height
	}
	if !simd.Enabled || len(dst) < v.NumPiles()*height+3*talon+max(0, chunk-lastSection) {
		return false
	}
	stacksAVX2(&dst[0], v, height, talon)
	return true
}

// Expand writes a set, which holds action a in bit a%64 of word a/64, as a mask. It reports false if it cannot.
func Expand(mask []bool, set []uint64) bool {
	const least = 32
	if !simd.Enabled || len(mask) < least || len(mask) >= 64*len(set) {
		return false
	}
	expandAVX2(mask, &set[0])
	return true
}
