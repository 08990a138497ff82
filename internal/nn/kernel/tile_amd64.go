package kernel

// tile calls the kernel by name, since a table of functions would move the panel
// to the heap.
func tile(rows int, c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, depth int) {
	switch rows {
	case 1:
		tile1(c, cRow, a, aRow, aCol, b, bRow, depth)
	case 2:
		tile2(c, cRow, a, aRow, aCol, b, bRow, depth)
	case 3:
		tile3(c, cRow, a, aRow, aCol, b, bRow, depth)
	case 4:
		tile4(c, cRow, a, aRow, aCol, b, bRow, depth)
	case 5:
		tile5(c, cRow, a, aRow, aCol, b, bRow, depth)
	default:
		tile6(c, cRow, a, aRow, aCol, b, bRow, depth)
	}
}
