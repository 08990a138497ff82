package kernel

import (
	"slices"

	"github.com/patience/patience/internal/simd"
)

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

// Add lists rows in the bag that is not yet closed.
func (b *Bags) Add(rows []uint16) {
	n := len(b.Rows)
	b.Rows = slices.Grow(b.Rows, len(rows))[:n+len(rows)]
	for i, added := 0, b.Rows[n:]; i < len(added) && i < len(rows); i++ {
		added[i] = int32(rows[i])
	}
}

// Close ends a bag with the given rows, after any that were appended to Rows since the last.
func (b *Bags) Close(rows ...int32) {
	b.Rows = append(b.Rows, rows...)
	b.Ends = append(b.Ends, len(b.Rows))
}

const noSuchRow = "kernel: a row is listed that the table lacks"

// SumRows adds to each row of x the table's rows in its bag. Unless gains is nil, it has a factor for
// each row of the table.
func SumRows(x Matrix, bags *Bags, table Matrix, gains []float32) {
	eachBag(x, bags, table, gains, false)
}

// AddToRows adds each row of x to the table's rows in its bag, with gains as in [SumRows].
func AddToRows(x Matrix, bags *Bags, table Matrix, gains []float32) {
	eachBag(x, bags, table, gains, true)
}

// eachBag gives whole panels of columns to a kernel, and does the other columns itself. It takes a
// flag and not a function, which would move its callers' arrays to the heap.
func eachBag(x Matrix, bags *Bags, table Matrix, gains []float32, toTable bool) {
	if x.Cols != table.Cols || x.Rows != len(bags.Ends) || gains != nil && len(gains) != table.Rows {
		panic("kernel: the shapes do not fit")
	}
	if len(bags.Rows) == 0 {
		return
	}
	_, _ = x.Row(x.Rows-1), table.Row(table.Rows-1)
	done := 0
	for ; simd.Networks && done+rowPanel <= x.Cols; done += rowPanel {
		var ok bool
		if toTable {
			ok = addToRowsKernel(&x.Data[done], x.Stride, &table.Data[done], table.Stride, table.Rows, bags.Rows, bags.Ends, gains)
		} else {
			ok = sumRowsKernel(&x.Data[done], x.Stride, &table.Data[done], table.Stride, table.Rows, bags.Rows, bags.Ends, gains)
		}
		if !ok {
			panic(noSuchRow)
		}
	}
	if done == x.Cols {
		return
	}
	start := 0
	for i, end := range bags.Ends {
		own := x.Row(i)[done:]
		for _, row := range bags.Rows[start:end] {
			listed, gain := table.Row(int(row))[done:], float32(1)
			if gains != nil {
				gain = gains[row]
			}
			if toTable {
				addScaled(listed, gain, own)
			} else {
				addScaled(own, gain, listed)
			}
		}
		start = end
	}
}

// addScaled adds src, times gain, to dst. Four at a time spare most of the loop's own work.
func addScaled(dst []float32, gain float32, src []float32) {
	i := 0
	for ; i+4 <= len(dst); i += 4 {
		d, s := (*[4]float32)(dst[i:i+4:i+4]), (*[4]float32)(src[i:i+4:i+4])
		d[0], d[1], d[2], d[3] = d[0]+gain*s[0], d[1]+gain*s[1], d[2]+gain*s[2], d[3]+gain*s[3]
	}
	for ; i < len(dst); i++ {
		dst[i] += gain * src[i]
	}
}
