//go:build amd64 || arm64

package kernel

// tile adds to c, of 1 to tileRows rows and tileCols columns, the product of a and b. Strides count floats.
//
//go:noescape
func tile(rows int, c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, depth int)

// sumRowsKernel adds to each row of x the table's rows in its bag, for rowPanel columns and at least one bag.
// Strides count floats. It stops and reports false at an index that is out of range.
//
//go:noescape
func sumRowsKernel(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int, gains []float32) (ok bool)

// addToRowsKernel is like sumRowsKernel, but adds each row of x to the table's rows in its bag.
//
//go:noescape
func addToRowsKernel(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int, gains []float32) (ok bool)

// addRowSumsKernel returns -1 if a list runs past the end, or has a row that the table lacks.
//
//go:noescape
func addRowSumsKernel(total, table []int16, lists []uint16, n int, floor int16) (used int)

//go:noescape
func denseIntKernel(out, in, weights []int16, bias []int32, shift int)
