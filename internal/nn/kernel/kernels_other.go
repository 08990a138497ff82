//go:build !amd64 && !arm64

package kernel

func tile(_ int, _ *float32, _ int, _ *float32, _, _ int, _ *float32, _, _ int) { panic(noKernel) }

func sumRowsKernel(*float32, int, *float32, int, int, []int32, []int, []float32) bool {
	panic(noKernel)
}
func addToRowsKernel(*float32, int, *float32, int, int, []int32, []int, []float32) bool {
	panic(noKernel)
}

func addRowSumsKernel(_, _ []int16, _ []uint16, _ int, _ int16) int { panic(noKernel) }
func denseIntKernel(_, _, _ []int16, _ []int32, _ int)              { panic(noKernel) }
