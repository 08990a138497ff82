package gemm

import "github.com/patience/patience/internal/simd"

// rowPanel is the number of columns that a kernel on listed rows takes at once.
const rowPanel = 32

// Bags list rows of a table, one bag after another. They stand for a sparse matrix of counts,
// with a row for each bag and a column for each row of the table.
type Bags struct {
	Rows []int32
	Ends []int // where in Rows each bag ends
}

// Reset leaves no bags, and keeps the memory.
func (b *Bags) Reset() { b.Rows, b.Ends = b.Rows[:0], b.Ends[:0] }

// Close ends a bag with the given rows, after any that were appended to Rows since the last.
func (b *Bags) Close(rows ...int32) {
	b.Rows = append(b.Rows, rows...)
	b.Ends = append(b.Ends, len(b.Rows))
}

// SumRows adds to each row of x the table's rows in its bag.
func SumRows(x Matrix, bags *Bags, table Matrix) { eachBag(x, bags, table, sumRowsFMA, Add) }

// AddToRows adds each row of x to the table's rows in its bag.
func AddToRows(x Matrix, bags *Bags, table Matrix) {
	eachBag(x, bags, table, addToRowsFMA, func(x, row []float32) { Add(row, x) })
}

// A bagKernel is sumRowsFMA or addToRowsFMA.
type bagKernel func(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int) bool

// eachBag gives whole panels of columns to the kernel, and the other columns to plain.
func eachBag(x Matrix, bags *Bags, table Matrix, kernel bagKernel, plain func(x, row []float32)) {
	if x.Cols != table.Cols || x.Rows != len(bags.Ends) {
		panic("gemm: the shapes do not fit")
	}
	if len(bags.Rows) == 0 {
		return
	}
	_, _ = x.Row(x.Rows-1), table.Row(table.Rows-1)
	done := 0
	for ; simd.Enabled && done+rowPanel <= x.Cols; done += rowPanel {
		if !kernel(&x.Data[done], x.Stride, &table.Data[done], table.Stride, table.Rows, bags.Rows, bags.Ends) {
			panic("gemm: a bag lists a row that the table lacks")
		}
	}
	if done == x.Cols {
		return
	}
	start := 0
	for i, end := range bags.Ends {
		for _, row := range bags.Rows[start:end] {
			plain(x.Row(i)[done:], table.Row(int(row))[done:])
		}
		start = end
	}
}
