//go:build !amd64

package kernel

// Package simd does not enable a kernel that the processor lacks.
const noKernel = "kernel: none for this processor"

func addFMA(_, _ *float32, _ int)                         { panic(noKernel) }
func gateFMA(_, _ *float32, _ int)                        { panic(noKernel) }
func reluFMA(*float32, int, float32)                      { panic(noKernel) }
func scaleFMA(*float32, int, float32)                     { panic(noKernel) }
func adamFMA(_, _, _, _ *float32, _ int, _ *float32)      { panic(noKernel) }
func rmsPropFMA(_, _, _ *float32, _ int, _, _, _ float32) { panic(noKernel) }
