package stepkernel

import (
	"unsafe"

	"github.com/patience/patience/engine"
)

//go:noescape
func legalAVX2(set *uint64, words int, cells *cells, v *engine.View)

//go:noescape
func usefulAVX2(sure, doubtful *uint64, words int, cells *cells, v *engine.View, safe, worthwhile engine.CardSet) (safeRows int)

//go:noescape
func expandAVX2(mask []bool, set *uint64)

//go:noescape
func stacksAVX2(dst *uint8, v *engine.View, height, talon int)

//go:noescape
func prefetch(first unsafe.Pointer, blocks int, other unsafe.Pointer)
