//go:build !amd64

package gemm

// Package simd enables the kernels on amd64 alone.
const noKernel = "gemm: no kernel for this processor"

func addProductFMA(Matrix, operand, operand)         { panic(noKernel) }
func addFMA(_, _ *float32, _ int)                    { panic(noKernel) }
func reluFMA(_, _ *float32, _ int)                   { panic(noKernel) }
func scaleFMA(*float32, int, float32)                { panic(noKernel) }
func adamFMA(_, _, _, _ *float32, _ int, _ *float32) { panic(noKernel) }
func gateFMA(_, _ *float32, _ int)                   { panic(noKernel) }

func sumRowsFMA(*float32, int, *float32, int, int, []int32, []int) bool   { panic(noKernel) }
func addToRowsFMA(*float32, int, *float32, int, int, []int32, []int) bool { panic(noKernel) }
