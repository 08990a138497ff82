//go:build !amd64

package stepkernel

import (
	"unsafe"

	"github.com/patience/patience/engine"
)

// simd.Enabled is false here, so these are never called.

func legalAVX2(*uint64, int, *cells, *engine.View)  { panic("no assembly") }
func expandAVX2([]bool, *uint64)                    { panic("no assembly") }
func stacksAVX2(_ *uint8, _ *engine.View, _, _ int) { panic("no assembly") }
func prefetch(unsafe.Pointer, int, unsafe.Pointer)  { panic("no assembly") }
func usefulAVX2(_, _ *uint64, _ int, _ *cells, _ *engine.View, _, _ engine.CardSet) int {
	panic("no assembly")
}
