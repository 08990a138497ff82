//go:build !amd64

package kernel

// Package simd enables the kernels on amd64 alone.
const noKernel = "kernel: none for this processor"

func addProductFMA(Matrix, operand, operand)              { panic(noKernel) }
func addFMA(_, _ *float32, _ int)                         { panic(noKernel) }
func gateFMA(_, _ *float32, _ int)                        { panic(noKernel) }
func reluFMA(*float32, int, float32)                      { panic(noKernel) }
func scaleFMA(*float32, int, float32)                     { panic(noKernel) }
func adamFMA(_, _, _, _ *float32, _ int, _ *float32)      { panic(noKernel) }
func rmsPropFMA(_, _, _ *float32, _ int, _, _, _ float32) { panic(noKernel) }

func sumRowsFMA(*float32, int, *float32, int, int, []int32, []int, []float32) bool   { panic(noKernel) }
func addToRowsFMA(*float32, int, *float32, int, int, []int32, []int, []float32) bool { panic(noKernel) }

func addRowSumsAVX2(_, _ []int16, _ []uint16, _ int, _ int16) int { panic(noKernel) }
func denseIntAVX2(_, _, _ []int16, _ []int32, _ int)              { panic(noKernel) }
