package kernel

// kernels_amd64.go says what these do.

//go:noescape
func tile(rows int, c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, depth int)

//go:noescape
func sumRowsKernel(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int, gains []float32) (ok bool)

//go:noescape
func addToRowsKernel(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int, gains []float32) (ok bool)

//go:noescape
func addRowSumsKernel(total, table []int16, lists []uint16, n int, floor int16) (used int)

//go:noescape
func denseIntKernel(out, in, weights []int16, bias []int32, shift int)
