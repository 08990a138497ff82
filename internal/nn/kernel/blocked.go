package kernel

// The product is taken as in Goto and van de Geijn, "Anatomy of high-performance
// matrix multiplication" (2008): a panel of b is packed so that it stays in the
// first cache, and a block of a, which stays in the second, passes over it one
// tile at a time.
const (
	tileRows   = 6
	tileCols   = 16
	blockRows  = 48 * tileRows
	blockDepth = 128
)

type panel [blockDepth][tileCols]float32

func addProductTiled(c Matrix, a, b operand) {
	var p panel
	_, depth := a.shape()
	aRow, aCol := a.Stride, 1
	if a.transposed {
		aRow, aCol = 1, a.Stride
	}
	// Packing does not pay for a panel that is read once, or is nearly packed already.
	inPlace := !b.transposed && (c.Rows <= tileRows || b.Stride <= 4*tileCols)
	for k := 0; k < depth; k += blockDepth {
		deep := min(blockDepth, depth-k)
		for top := 0; top < c.Rows; top += blockRows {
			bottom := min(top+blockRows, c.Rows)
			for j := 0; j < c.Cols; j += tileCols {
				cols := min(tileCols, c.Cols-j)
				with, bRow := &p[0][0], tileCols
				if cols == tileCols && inPlace {
					with, bRow = &b.Data[k*b.Stride+j], b.Stride
				} else {
					p.pack(b, k, deep, j, cols)
				}
				for i := top; i < bottom; i += tileRows {
					rows, from := min(tileRows, bottom-i), &a.Data[i*aRow+k*aCol]
					if cols == tileCols {
						tile(rows, &c.Data[i*c.Stride+j], c.Stride, from, aRow, aCol, with, bRow, deep)
						continue
					}
					var edge [tileRows][tileCols]float32
					tile(rows, &edge[0][0], tileCols, from, aRow, aCol, with, bRow, deep)
					for r := range rows {
						Add(c.Row(i + r)[j:], edge[r][:])
					}
				}
			}
		}
	}
}

// pack copies deep×cols numbers of b, from row k and column j. The panel's other
// columns keep what they had: their products are dropped.
func (p *panel) pack(b operand, k, deep, j, cols int) {
	switch {
	case b.transposed:
		for col := range cols {
			for row, x := range b.Row(j + col)[k:][:deep] {
				p[row%blockDepth][col%tileCols] = x
			}
		}
	case cols == tileCols:
		for row := range p[:deep] {
			// Going through a variable spares a call that checks for overlap.
			line := [tileCols]float32(b.Data[(k+row)*b.Stride+j:])
			p[row] = line
		}
	default:
		for row := range p[:deep] {
			copy(p[row][:], b.Row(k + row)[j:])
		}
	}
}
